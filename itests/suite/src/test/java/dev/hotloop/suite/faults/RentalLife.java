package dev.hotloop.suite.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.ComponentIdentity;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.kinds.IdentityMode;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.Requester;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A VM is rented, gets an event through its plane's hub, and is given back: marketintents and guestcontrolplane. */
final class RentalLife implements LifeCycle {
    static final List<String> EXPORTS = List.of("applications", "computevms", "computecontracts", "marketidentities");

    private final Workspace shop;
    private final Workspace buyer;

    RentalLife(Hotloop hotloop, Function<String, Workspace> create) {
        shop = create.apply("root:" + hotloop.unique("rental-runs"));
        buyer = create.apply("root:" + hotloop.unique("rental-runs"));
        shop.create(MarketIdentity.of(Meta.named("me"), MarketIdentity.Spec.of(IdentityMode.LOCAL_REPO)));
        ComponentIdentity me = ComponentIdentity.EMPTY.withMarketIdentityRef(ObjectRef.of("MarketIdentity", "me"));
        shop.create(GuestControlPlane.of(Meta.named("guest-kcp"), GuestControlPlane.Spec.EMPTY.withIdentity(me)));
        shop.create(Bidder.of(Meta.named("bidder"), Bidder.Spec.EMPTY));
        buyer.create(Requester.of(Meta.named("requester"), Requester.Spec.EMPTY));
    }

    @Override
    public List<Workspace> workspaces() {
        return List.of(shop, buyer);
    }

    /** The simulator leaves Bids and StateSyncs, and may write one after the last step has deleted them. */
    @Override
    public boolean mayRemain(Kind<?> kind) {
        return kind.name().matches("Bid|StateSync");
    }

    @Override
    public List<Kind<?>> kinds() {
        return Stream.of(ComputeContract.class, Bid.class, ComputeVM.class, StateSync.class, GuestIdentityGrant.class)
                .<Kind<?>>map(Kind::of)
                .toList();
    }

    @Override
    public List<Runnable> steps() {
        return List.of(this::rent, this::release, this::tidy);
    }

    /** The simulator derives names, addresses and keys from UIDs, and notes rfpSeenAt only if it wins a race with itself. */
    @Override
    public String mask(String line) {
        return line.contains(".rfpSeenAt=")
                ? ""
                : line.replaceAll("[0-9a-f]{20,}|192\\.0\\.2\\.\\d+|c2ltdWxhdGVk[A-Za-z0-9+/=]+", "DERIVED");
    }

    private void rent() {
        try {
            buyer.applyYaml(Files.readString(Path.of("../../features/samples/computecontract.yaml")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        buyer.await(
                contract(),
                held -> assertThat(held.status().contract().secretsApplied()).isNotNull());
    }

    private void release() {
        buyer.patch(contract(), "{\"spec\": {\"release\": true}}");
        buyer.await(contract(), ended -> assertThat(ended.status().phase()).isEqualTo("Released"));
    }

    private void tidy() {
        ComputeContract contract = contract();
        buyer.delete(contract);
        buyer.awaitGone(contract);
        shop.list(Bid.class).forEach(shop::delete);
        shop.list(StateSync.class).forEach(shop::delete);
        buyer.list(StateSync.class).forEach(buyer::delete);
    }

    private ComputeContract contract() {
        return buyer.await(ComputeContract.class, "first-vm");
    }
}
