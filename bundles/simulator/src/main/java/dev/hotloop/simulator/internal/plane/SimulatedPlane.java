package dev.hotloop.simulator.internal.plane;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.contracts.guest.Grants;
import dev.hotloop.contracts.guest.Guests;
import dev.hotloop.contracts.guest.Hub;
import dev.hotloop.contracts.guest.InputListener;
import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Target;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Simulates every GuestControlPlane: a running VM reports in at once, gets a login grant, and reads its events. */
@Component(immediate = true)
public final class SimulatedPlane implements InputListener {
    private static final String GRANT_SUFFIX = "-login";

    private final Handles handles;
    private final Clock clock = Clock.systemUTC();

    /** Guarded by this, like {@link #stopped}. */
    private final Map<Target, Map<VmId, SimulatedGuest>> guests = new HashMap<>();

    private boolean stopped;

    @Activate
    public SimulatedPlane(@Reference Handles handles) {
        this.handles = handles;
    }

    @Deactivate
    synchronized void deactivate() {
        stopped = true;
        guests.values().forEach(ofPlane -> ofPlane.values().forEach(SimulatedGuest::stop));
    }

    /** A step that fails does not hold up the others. Its failure is thrown at the end, to have the call repeated. */
    @Override
    public void changed(Target plane, Inputs inputs) {
        Map<String, GuestIdentityGrant> grants =
                inputs.grants().stream().collect(Collectors.toMap(GuestIdentityGrant::name, grant -> grant));
        List<Runnable> steps = new ArrayList<>();
        steps.add(() -> serveGuests(plane, inputs));
        for (ComputeVM vm : inputs.computeVMs()) {
            steps.add(() -> reportIn(plane, vm));
            steps.add(() -> keepGrant(plane, vm, inputs.did(), grants));
        }
        RuntimeException failure = null;
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (ApiException.NotFound deletedMeanwhile) {
                // The feed is about to say so.
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public void gone(Target plane) {
        keepGuests(plane, Set.of());
    }

    private void serveGuests(Target plane, Inputs inputs) {
        Hub hub = handles.open(Hub.class, plane);
        hub.open();
        keepGuests(
                plane,
                inputs.computeVMs().stream()
                        .filter(vm -> addressOf(vm).isPresent())
                        .map(VmId::of)
                        .collect(Collectors.toSet()));
        hub.retain(inputs.vmIds());
    }

    private synchronized void keepGuests(Target plane, Set<VmId> running) {
        Map<VmId, SimulatedGuest> ofPlane = guests.computeIfAbsent(plane, same -> new HashMap<>());
        for (VmId vm : List.copyOf(ofPlane.keySet())) {
            if (!running.contains(vm)) {
                Objects.requireNonNull(ofPlane.remove(vm)).stop();
            }
        }
        if (!stopped) {
            running.forEach(vm ->
                    ofPlane.computeIfAbsent(vm, same -> SimulatedGuest.start(handles.open(Hub.class, plane), vm)));
        }
        if (ofPlane.isEmpty()) {
            guests.remove(plane);
        }
    }

    private void reportIn(Target plane, ComputeVM vm) {
        ComputeVM.Guest known = Optional.ofNullable(vm.statusOrEmpty().market())
                .map(ComputeVM.Market::guest)
                .orElse(ComputeVM.Guest.EMPTY);
        addressOf(vm)
                .filter(address ->
                        !address.equals(known.address()) || known.hostKeys().isEmpty())
                .ifPresent(address -> {
                    VmId id = VmId.of(vm);
                    String now = Times.millis(clock.instant());
                    handles.open(Guests.class, plane)
                            .recordGuest(id, new ComputeVM.Guest(address, now, List.of(hostKeyOf(id)), List.of()));
                });
    }

    /** The VM owns its grant, so the server collects it. */
    private void keepGrant(Target plane, ComputeVM vm, String did, Map<String, GuestIdentityGrant> grants) {
        ComputeVM.Spec spec = vm.spec();
        if (did.isEmpty()
                || spec == null
                || !live(vm)
                || spec.requester().did().isEmpty()
                || spec.vm().role().isEmpty()) {
            return;
        }
        GuestIdentityGrant.Spec wanted = GuestIdentityGrant.Spec.of(
                        new LocalRef(vm.name()), spec.requester().did(), "simulated-login", did)
                .withScopes(List.of(spec.vm().role()));
        String name = vm.name() + GRANT_SUFFIX;
        GuestIdentityGrant grant = grants.getOrDefault(
                name, new GuestIdentityGrant(Meta.named(name).withOwner(Owner.of(vm)), null, null));
        if (!wanted.equals(grant.spec())) {
            handles.open(Grants.class, plane).apply(grant.withSpec(wanted));
        }
    }

    private static boolean live(ComputeVM vm) {
        return !vm.metadata().deleting() && vm.specOrEmpty().release() == null;
    }

    /** Empty unless the guest runs. */
    private static Optional<String> addressOf(ComputeVM vm) {
        return Optional.of(vm.statusOrEmpty())
                .filter(status -> live(vm) && ComputeVM.Phase.RUNNING.equals(status.phase()))
                .map(ComputeVM.Status::addresses)
                .map(ComputeVM.Addresses::guest);
    }

    /** Plainly not a key, so that nobody trusts it. */
    private static ComputeVM.HostKey hostKeyOf(VmId vm) {
        String key = Base64.getEncoder().encodeToString(("simulated " + vm.uid()).getBytes(UTF_8));
        return new ComputeVM.HostKey("ssh-ed25519", key, "SIMULATED:" + vm.uid());
    }
}
