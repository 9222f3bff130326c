package dev.hotloop.suite.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.guest.Events;
import dev.hotloop.contracts.guest.Grants;
import dev.hotloop.contracts.guest.Guests;
import dev.hotloop.contracts.guest.Hub;
import dev.hotloop.contracts.guest.InputListener;
import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.contracts.guest.RequesterEvent;
import dev.hotloop.contracts.guest.Source;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.SecretRef;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Target;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** A plane as its consumers see it: handles that are opened once, and a listener that keeps what it hears. */
final class Plane implements InputListener {
    static final String BUNDLE = "guestcontrolplane";
    private static final AtomicInteger NAMES = new AtomicInteger();

    final Workspace workspace;
    final Target target;
    final GuestControlPlane object;
    final Source source;
    final Guests guests;
    final Grants grants;
    final Hub hub;
    final Events events;

    /** Empty stands for a deletion. */
    final List<Optional<Inputs>> heard = new CopyOnWriteArrayList<>();

    Plane(Host host, Workspace workspace) {
        this(host, workspace, GuestControlPlane.Spec.EMPTY);
    }

    Plane(Host host, Workspace workspace, GuestControlPlane.Spec spec) {
        this.workspace = workspace;
        target = Planes.at(workspace.path(), "plane-" + NAMES.incrementAndGet());
        Handles handles = host.service(Handles.class);
        source = handles.open(Source.class, target);
        guests = handles.open(Guests.class, target);
        grants = handles.open(Grants.class, target);
        hub = handles.open(Hub.class, target);
        events = handles.open(Events.class, target);
        host.register(InputListener.class, this);
        object = workspace.create(GuestControlPlane.of(Meta.named(target.name()), spec));
        awaitInputs(
                inputs -> assertThat(inputs.uid()).isEqualTo(object.metadata().uid()));
    }

    static void eventually(ThrowingRunnable assertions) {
        Awaitility.await().atMost(Duration.ofSeconds(90)).untilAsserted(assertions);
    }

    static RequesterEvent event(long n) {
        return new RequesterEvent("at://requester/event/" + n, "cid", "{\"n\":" + n + "}");
    }

    @Override
    public void changed(Target plane, Inputs inputs) {
        if (plane.equals(target)) {
            heard.add(Optional.of(inputs));
        }
    }

    @Override
    public void gone(Target plane) {
        if (plane.equals(target)) {
            heard.add(Optional.empty());
        }
    }

    void awaitInputs(Consumer<Inputs> assertions) {
        eventually(() -> assertThat(List.copyOf(heard))
                .last()
                .satisfies(last -> assertThat(last).hasValueSatisfying(assertions)));
    }

    /** Makes a VM and waits until the listener has heard of it. */
    ComputeVM vm() {
        return vm("vm-" + NAMES.incrementAndGet());
    }

    ComputeVM vm(String name) {
        ComputeVM vm = workspace.create(vmNamed(name));
        awaitInputs(inputs -> assertThat(inputs.vmIds()).contains(VmId.of(vm)));
        return vm;
    }

    static ComputeVM vmNamed(String name) {
        return ComputeVM.of(
                Meta.named(name),
                ComputeVM.Spec.of(
                        ObjectRef.of("FirecrackerVM", "backend"),
                        new ComputeVM.Machine(1, "1Gi", "1Gi", "worker"),
                        new ComputeVM.VmOwner("owner.example"),
                        new ComputeVM.UserData(SecretRef.of("kv", "user-data")),
                        ComputeVM.VmRequester.of("did:plc:requester")));
    }
}
