package dev.hotloop.suite.market;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.ContractState;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.Requester;
import dev.hotloop.contracts.kinds.SecretRef;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.contracts.kinds.StrongRef;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The objects that the market's tests start from. */
final class Markets {
    static final Duration PATIENCE = Duration.ofSeconds(120);
    static final StrongRef REF = new StrongRef("at://did:plc:someone/record/1", "cid1");
    static final ComputeContract.Status HOLDING = ComputeContract.Status.EMPTY
            .withPhase(ComputeContract.Phase.HELD)
            .withContract(ContractState.EMPTY.withReceipt(REF));

    private Markets() {}

    /** A host that sees only its own workspaces, so that no other test's bidder takes part in its market. */
    static Hotloop simulated(String prefix, String... more) {
        String[] bundles = Stream.concat(Stream.of("marketintents", "guestcontrolplane", "simulator"), Stream.of(more))
                .toArray(String[]::new);
        return Hotloop.with(bundles).setting("hotloop.runtime", "workspaces", new String[] {"root:" + prefix + "*"});
    }

    /** Workspaces for a host from {@link #simulated} with the same prefix. */
    static List<Workspace> workspaces(Hotloop hotloop, String prefix, int count) {
        return Stream.generate(() -> "root:" + hotloop.unique(prefix)).limit(count).toList().parallelStream()
                .map(path -> hotloop.workspaceAt(path).within(PATIENCE))
                .toList();
    }

    static void openShop(Workspace shop) {
        shop.create(GuestControlPlane.of(Meta.named("guest-kcp"), GuestControlPlane.Spec.EMPTY));
        shop.create(bidder("bidder"));
    }

    static Bidder bidder(String name) {
        return Bidder.of(Meta.named(name), Bidder.Spec.EMPTY);
    }

    static Requester requester(String name) {
        return Requester.of(Meta.named(name), Requester.Spec.EMPTY);
    }

    static Bid bid(String name) {
        return Bid.of(
                Meta.named(name), Bid.Spec.of(REF, "did:plc:someone", "", "", Bid.Offer.of(""), Bid.Policy.of("")));
    }

    static ComputeVM vm(String name) {
        return ComputeVM.of(
                Meta.named(name),
                ComputeVM.Spec.of(
                        ObjectRef.of("FirecrackerVM", name),
                        new ComputeVM.Machine(1, "1Gi", "1Gi", "guest"),
                        new ComputeVM.VmOwner("shop"),
                        new ComputeVM.UserData(SecretRef.of("kv", name)),
                        ComputeVM.VmRequester.of("did:plc:someone")));
    }

    static StateSync sync(String name) {
        return StateSync.of(Meta.named(name), StateSync.Spec.of(name, StateSync.Sink.of("test")));
    }

    static ComputeContract contract(String name) {
        return ComputeContract.of(Meta.named(name), ComputeContract.Spec.EMPTY.withCpus(1));
    }

    /** The Bid that a contract accepted. */
    static Bid bidOf(ComputeContract contract, Workspace shop) {
        String uri = contract.status().chosen().uri();
        return shop.get(Bid.class, uri.substring(uri.lastIndexOf('/') + 1)).orElseThrow();
    }

    static Untyped stored(Workspace workspace, Resource object) {
        return workspace.get(Kind.ofObject(object).untyped(), object.name()).orElseThrow();
    }

    /** Who owns a field such as {@code spec.offer.kind}, with {@code P/} for {@code socialweb.computer/}. */
    static List<String> managers(Workspace workspace, Resource object, String field) {
        String pointer = "/fieldsV1/f:" + field.replace(".", "/f:");
        return stored(workspace, object)
                .json()
                .at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> !entry.at(pointer).isMissingNode())
                .map(entry -> entry.path("manager").asString().replace("socialweb.computer/", "P/"))
                .distinct()
                .toList();
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(50));
    }
}
