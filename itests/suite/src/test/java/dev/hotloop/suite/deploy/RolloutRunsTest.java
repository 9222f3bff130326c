package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Registration;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Deals versions and troubles to two hosts: no bad version stays, and no good one is rolled back. {@code -Drollouts=60} deals
 * more rounds, and {@code -Dseed=N} other ones.
 */
@Tag("full")
class RolloutRunsTest {
    static final int ROUNDS = Integer.getInteger("rollouts", 6);
    static final long SEED = Long.getLong("seed", 1);
    static final String GOOD = "none";
    /** Bad on the objects that exist, or only on new ones. */
    static final List<String> BAD = List.of("reconcile-throws", "fails-new", "unserved-version", "deletes");

    enum Trouble {
        OWN_FAILURES,
        OUTAGE,
        KILL
    }

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("notes");

    @TempDir
    Path folder;

    final Random random = new Random(SEED);
    /** The hosts that were killed since the last good version. Further kills would count as that version's crashes. */
    final Set<KillableHost> killed = new HashSet<>();

    List<Workspace> tenants;
    List<KillableHost> hosts;
    FaultProxy proxy;
    String good = "first";

    @Test
    void noBadVersionStaysAndNoGoodOneIsRolledBack() throws Exception {
        hotloop.install(StamperJar.manifests(folder));
        tenants = hotloop.workspaces(3);
        tenants.forEach(tenant -> List.of("note", Stamper.CHILD).forEach(name -> tenant.create(Note.of(name, 0))));
        proxy = hotloop.proxy();
        try (KillableHost one = start("one");
                KillableHost two = start("two")) {
            hosts = List.of(one, two);
            hosts.forEach(KillableHost::awaitReady);
            Path first = StamperJar.labelled(good).writeTo(folder);
            hosts.forEach(host -> host.operator.runs("deploy", first));
            assertOnlyTheGoodVersionServes(0);

            // Every six rounds pair each trouble with a good version and with a bad one.
            List<Integer> deck = new ArrayList<>(List.of(0, 1, 2, 3, 4, 5));
            List<String> faults = new ArrayList<>(BAD);
            Collections.shuffle(faults, random);
            int bad = 0;
            for (int round = 1; round <= ROUNDS; round++) {
                if (round % deck.size() == 1) {
                    Collections.shuffle(deck, random);
                }
                int card = deck.get((round - 1) % deck.size());
                play(round, card < 3 ? GOOD : faults.get(bad++ % faults.size()), Trouble.values()[card % 3]);
            }

            KillableHost active =
                    one.operator.json("status").path("role").asString().equals("active") ? one : two;
            active.kill();
            hosts = List.of(active == one ? two : one);
            assertOnlyTheGoodVersionServes(ROUNDS + 1);
        }
    }

    private void play(int round, String fault, Trouble trouble) throws Exception {
        KillableHost host = hosts.get(random.nextInt(2));
        String label = (fault.equals(GOOD) ? "good" : "bad") + round;
        System.out.printf(
                "Seed %d, round %d: %s on host %d, with %s%n", SEED, round, fault, hosts.indexOf(host), trouble);
        Path jar = StamperJar.labelled(label).fault(fault).writeTo(folder);

        CompletableFuture<Operator.Answer> deploy = CompletableFuture.supplyAsync(
                () -> host.operator.tries("deploy", jar), work -> new Thread(work).start());
        if (random.nextBoolean()) {
            deploy.join();
        } else {
            host.operator.awaitTrace("enter " + label + " ");
        }
        boolean cutShort = deal(trouble, round) == host;
        Operator.Answer answer = deploy.join();

        if (fault.equals(GOOD)) {
            assertThat(answer.status() == 0 || cutShort).as("%s", answer).isTrue();
            host.operator.runs("deploy", jar);
            hosts.get(1 - hosts.indexOf(host)).operator.runs("deploy", jar);
            good = label;
            killed.removeIf(each -> !each.equals(host) || !cutShort);
        } else {
            eventually(() -> {
                tenants.get(random.nextInt(tenants.size())).create(Note.of(hotloop.unique("new"), 1));
                Thread.sleep(500);
                assertThat(host.version()).isEqualTo(good);
            });
        }
        assertOnlyTheGoodVersionServes(round);
    }

    /** @return the host that was killed, if one was */
    private KillableHost deal(Trouble trouble, int round) throws Exception {
        Workspace tenant = tenants.get(random.nextInt(tenants.size()));
        KillableHost victim = hosts.get(random.nextInt(2));
        if (trouble == Trouble.OWN_FAILURES) {
            for (int i = 0; i < 5; i++) {
                tenant.create(Note.of("invalid-" + round + "-" + i, Stamper.INVALID));
            }
        } else if (trouble == Trouble.OUTAGE) {
            AtomicInteger requests = new AtomicInteger();
            try (Registration outage = proxy.inject(
                    call -> !call.isWatch() && call.concerns("notes") && requests.incrementAndGet() > 0,
                    random.nextBoolean() ? new Fault.Answer(503) : new Fault.Cut())) {
                tenants.forEach(each -> each.apply(Note.of("note", 1000 + round)));
                eventually(() -> assertThat(requests).hasValueGreaterThan(15));
            }
        } else if (killed.add(victim)) {
            victim.kill();
            victim.start();
            // It is not ready if it lacks a version that the other host has meanwhile made the wanted one.
            eventually(() -> assertThat(victim.version()).isNotEmpty());
            return victim;
        }
        return null;
    }

    private void assertOnlyTheGoodVersionServes(int number) {
        for (Workspace tenant : tenants) {
            tenant.await(
                    tenant.apply(Note.of("note", number)),
                    note -> assertThat(note.status()).isEqualTo(new Note.Status(number, good)));
            assertThat(tenant.get(Note.class, Stamper.CHILD)).isPresent();
        }
        for (KillableHost host : hosts) {
            eventually(() -> assertThat(host.version())
                    .as(() -> host.operator.runs("history"))
                    .isEqualTo(good));
            assertThat(host.operator.runs("history")).doesNotContainPattern("back from 1.0.0.(good|first)");
        }
    }

    private KillableHost start(String name) throws IOException {
        return new KillableHost(folder.resolve(name), proxy.kubeconfig(), hotloop.provider());
    }
}
