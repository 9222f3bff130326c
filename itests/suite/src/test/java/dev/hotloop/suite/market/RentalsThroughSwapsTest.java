package dev.hotloop.suite.market;

import static dev.hotloop.suite.market.Markets.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.SecretRef;
import dev.hotloop.contracts.market.Change;
import dev.hotloop.contracts.market.Subscriber;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Result;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Run it with another order of mishaps by {@code -Dhotloop.seed=N}. */
@Tag("full")
class RentalsThroughSwapsTest {
    private static final String PREFIX = "swapped-rental";
    private static final long SEED = Long.getLong("hotloop.seed", 1);
    private static final int RENTALS = 20;
    private static final int LONGEST_PAUSE_MILLIS = 800;
    private static final Duration LIMIT = Duration.ofMinutes(5);

    @RegisterExtension
    static final Hotloop hotloop = Markets.simulated(PREFIX).exports("applications", "computevms", "computecontracts");

    private final Random random = new Random(SEED);
    private final Set<String> vmsSeen = ConcurrentHashMap.newKeySet();
    private final Set<String> vmsGone = ConcurrentHashMap.newKeySet();
    private final Set<String> contractsGone = ConcurrentHashMap.newKeySet();
    private final List<String> wentBeforeItsVm = new CopyOnWriteArrayList<>();
    private final AtomicInteger synced = new AtomicInteger();
    private Workspace shop;
    private Workspace buyer;

    @Test
    void twentyRentalsFinishWithOneVmEachWhileBothProvidersComeAndGo(Host host) {
        List<Workspace> workspaces = Markets.workspaces(hotloop, PREFIX, 2);
        shop = workspaces.get(0);
        buyer = workspaces.get(1);
        Markets.openShop(shop);
        buyer.create(Markets.requester("requester"));
        host.awaitReady();
        host.register(
                Subscriber.class,
                () -> Subscription.in(shop.path(), buyer.path())
                        .on(ComputeVM.class, this::vmChanged)
                        .on(ComputeContract.class, this::contractChanged)
                        .whenSynced(synced::incrementAndGet));

        ComputeContract.Spec spec = ComputeContract.Spec.EMPTY.withSecretsRef(SecretRef.of("kv", "secrets"));
        IntStream.range(0, RENTALS)
                .forEach(i -> buyer.create(Markets.contract("rental-" + i).withSpec(spec)));
        disturbUntil(host, () -> buyer.list(ComputeContract.class).stream().allMatch(RentalsThroughSwapsTest::served));

        List<ComputeContract> contracts = buyer.awaitList(
                ComputeContract.class, all -> assertThat(all).allMatch(RentalsThroughSwapsTest::served));
        List<ComputeVM> vms = shop.list(ComputeVM.class);
        assertThat(contracts).hasSize(RENTALS);
        assertThat(vms)
                .extracting(vm -> vm.spec().contract().receipt())
                .doesNotHaveDuplicates()
                .containsExactlyInAnyOrderElementsOf(contracts.stream()
                        .map(contract -> contract.status().contract().receipt())
                        .toList());

        contracts.forEach(buyer::delete);
        disturbUntil(host, () -> buyer.list(ComputeContract.class).isEmpty());

        buyer.awaitList(ComputeContract.class, all -> assertThat(all).isEmpty());
        shop.awaitList(
                Bid.class,
                all -> assertThat(all)
                        .hasSize(RENTALS)
                        .allMatch(bid -> Conditions.isTrue(bid.status().conditions(), "Complete")));
        await().untilAsserted(() -> {
            assertThat(contractsGone).hasSize(RENTALS);
            assertThat(vmsGone).hasSize(RENTALS);
        });
        assertThat(shop.list(ComputeVM.class)).isEmpty();
        assertThat(vmsSeen)
                .containsExactlyInAnyOrderElementsOf(
                        vms.stream().map(vm -> vm.metadata().uid()).toList());
        assertThat(wentBeforeItsVm).isEmpty();
        assertThat(synced).hasValue(1);
    }

    /** Held, and its event has been through the hub to the guest and back. */
    private static boolean served(ComputeContract contract) {
        return ComputeContract.Phase.HELD.equals(contract.statusOrEmpty().phase())
                && contract.status().contract().secretsApplied() != null;
    }

    /**
     * In each round both bundles are redeployed, disabled and enabled, in any order that enables after it disables. So
     * a bundle can be redeployed while it is disabled, and both can be away at once.
     */
    private void disturbUntil(Host host, BooleanSupplier finished) {
        Instant deadline = Instant.now().plus(LIMIT);
        int rounds = 0;
        do {
            assertThat(Instant.now())
                    .as("the time at round %d of seed %d", rounds, SEED)
                    .isBefore(deadline);
            List<Mishap> round = new ArrayList<>();
            for (String bundle : List.of("marketintents", "guestcontrolplane")) {
                round.addAll(List.of(new Mishap(bundle, true), new Mishap(bundle, false), new Mishap(bundle, false)));
            }
            Collections.shuffle(round, random);
            List<String> disabled = new ArrayList<>();
            for (Mishap mishap : round) {
                // This waits for nothing. It picks the moment.
                LockSupport.parkNanos(
                        Duration.ofMillis(random.nextInt(LONGEST_PAUSE_MILLIS)).toNanos());
                if (mishap.redeploy()) {
                    host.redeploy(mishap.bundle());
                } else if (disabled.remove(mishap.bundle())) {
                    host.enable(mishap.bundle());
                } else {
                    disabled.add(mishap.bundle());
                    host.disable(mishap.bundle());
                }
            }
            rounds++;
        } while (!finished.getAsBoolean());
        System.out.println("Seed " + SEED + ": " + rounds + " rounds of redeploying, disabling and enabling both");
    }

    private Result vmChanged(Change<ComputeVM> change) {
        vmsSeen.add(change.object().metadata().uid());
        if (change.gone()) {
            vmsGone.add(change.object().metadata().uid());
        }
        return Result.done();
    }

    private Result contractChanged(Change<ComputeContract> change) {
        if (change.gone()) {
            String vm = Markets.bidOf(change.object(), shop).status().computeVM();
            shop.get(ComputeVM.class, vm).ifPresent(alive -> wentBeforeItsVm.add(vm));
            contractsGone.add(change.object().name());
        }
        return Result.done();
    }

    private record Mishap(String bundle, boolean redeploy) {}
}
