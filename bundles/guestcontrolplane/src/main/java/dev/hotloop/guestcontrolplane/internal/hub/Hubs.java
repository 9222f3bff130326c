package dev.hotloop.guestcontrolplane.internal.hub;

import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.guestcontrolplane.internal.store.Disk;
import dev.hotloop.guestcontrolplane.internal.store.Limits;
import dev.hotloop.guestcontrolplane.internal.store.StateDirectory;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Table;
import dev.hotloop.runtime.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The hubs that are open. That a hub is open is a row of the shared state, which outlives this version.
 * The directory itself is taken by the first call that needs it and let go at hand-over, so
 * just one version has it at a time. Thread-safe.
 */
public final class Hubs {
    private static final int STRIPES = 64;

    /** @param planeUid of the plane that it was opened for */
    record OpenHub(String planeUid, String stateDir) {}

    /** By the plane's name. */
    private final Table<String, OpenHub> open;

    private final Predicate<String> serves;
    private final Placement placement;
    private final Supplier<Limits> limits;
    private final Consumer<Target> reconcile;
    private final Disk disk = new Disk();
    private final Map<Target, StateDirectory> taken = new ConcurrentHashMap<>();
    /** The planes that have accepted an event since {@link #review} last looked. */
    private final Set<Target> appended = ConcurrentHashMap.newKeySet();

    /** Why a plane's hub was last refused the directory that this host has. */
    private final Map<Target, String> refusals = new ConcurrentHashMap<>();

    private final AtomicLong handOvers = new AtomicLong();

    /** Held to open or close a plane's hub, and not to use it. */
    private final List<Object> stripes =
            Stream.generate(Object::new).limit(STRIPES).toList();

    /** @param reconcile queues a plane for {@link #review} */
    public Hubs(
            SharedState state,
            Predicate<String> serves,
            Placement placement,
            Supplier<Limits> limits,
            Consumer<Target> reconcile) {
        this.reconcile = reconcile;
        this.open = state.table("hubs", String.class, OpenHub.class);
        this.serves = serves;
        this.placement = placement;
        this.limits = limits;
    }

    /** Begins one call on a plane's handle. */
    public Call call(Target plane, Client client) {
        return new Call(plane, client, handOvers.get());
    }

    /**
     * For a reconcile. Without a shared volume, it has the plane record its directory for as long as events wait there.
     *
     * @return why the plane's hub cannot open on this host, if that is known
     */
    public Optional<String> review(Target plane, GuestControlPlane object, Client client) {
        boolean recorded = Placement.recorded(object).isPresent();
        StateDirectory directory = taken.get(plane);
        if (directory != null && !placement.isShared() && (appended.remove(plane) || recorded)) {
            try {
                boolean pending = directory.hasPending();
                if (pending != recorded) {
                    Placement.setRecorded(directory, pending, object, client);
                }
            } catch (RuntimeException e) {
                appended.add(plane);
                throw e;
            }
        }
        return placement.problem().or(() -> Optional.ofNullable(recorded ? refusals.get(plane) : null));
    }

    /** Closes the hub if it was opened for that very plane. Its files stay, since the VMs may outlive it. */
    public void forget(Target plane, String uid) {
        refusals.remove(plane);
        synchronized (stripeOf(plane)) {
            if (open.get(plane.workspace(), plane.name())
                    .filter(hub -> hub.planeUid().equals(uid))
                    .isPresent()) {
                close(plane);
            }
        }
    }

    /** Lets go of the directories in those workspaces. Their hubs count as open still. */
    public void handOver(Predicate<String> workspaces) {
        handOvers.incrementAndGet();
        taken.keySet().stream()
                .filter(plane -> workspaces.test(plane.workspace()))
                .forEach(this::release);
    }

    private void close(Target plane) {
        synchronized (stripeOf(plane)) {
            open.remove(plane.workspace(), plane.name());
            appended.remove(plane);
            release(plane);
        }
    }

    private void release(Target plane) {
        StateDirectory directory = taken.remove(plane);
        if (directory != null) {
            directory.close();
        }
    }

    private Object stripeOf(Target plane) {
        return stripes.get(Math.floorMod(plane.hashCode(), STRIPES));
    }

    private static boolean same(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException oneIsMissing) {
            return false;
        }
    }

    /** One call's view of one hub. */
    public final class Call {
        final Target plane;
        final Client client;
        private final long handOversAtStart;

        private Call(Target plane, Client client, long handOversAtStart) {
            this.plane = plane;
            this.client = client;
            this.handOversAtStart = handOversAtStart;
        }

        void open() {
            open(placement.stateDirOf(plane));
        }

        void open(Path stateDir) {
            synchronized (stripeOf(plane)) {
                if (noted().filter(path -> same(path, stateDir)).isPresent()) {
                    directory();
                } else {
                    take(stateDir);
                }
            }
        }

        void close() {
            Hubs.this.close(plane);
        }

        void noteAppend() {
            appended.add(plane);
            noteRemoval();
        }

        /** Events may have been acknowledged or dropped. */
        void noteRemoval() {
            if (!placement.isShared()) {
                reconcile.accept(plane);
            }
        }

        boolean isOpen() {
            return noted().isPresent();
        }

        StateDirectory directory() {
            StateDirectory directory = taken.get(plane);
            if (directory != null) {
                return directory;
            }
            synchronized (stripeOf(plane)) {
                directory = taken.get(plane);
                return directory != null ? directory : takeBack(noted().orElseThrow(this::notOpen));
            }
        }

        /** What the server told an earlier version still holds, unless another host can have had the workspace since. */
        private StateDirectory takeBack(Path stateDir) {
            if (placement.severalHosts()) {
                return take(stateDir);
            }
            placement.admit(stateDir);
            requireServing();
            return keep(StateDirectory.open(stateDir, plane, disk, limits));
        }

        private Optional<Path> noted() {
            return open.get(plane.workspace(), plane.name()).map(hub -> Path.of(hub.stateDir()));
        }

        /** If this fails, the hub stays as it was. */
        private StateDirectory take(Path stateDir) {
            placement.admit(stateDir);
            // A hub is closed when its plane goes, so one without a plane would stay for ever.
            GuestControlPlane object =
                    client.get(GuestControlPlane.class, plane.name()).orElseThrow(this::noPlane);
            requireServing();
            StateDirectory directory = StateDirectory.open(stateDir, plane, disk, limits);
            try {
                placement.confirm(directory, taken.get(plane), object, client);
            } catch (RuntimeException e) {
                directory.close();
                if (e instanceof HubException.Split && refusals.put(plane, String.valueOf(e.getMessage())) == null) {
                    reconcile.accept(plane);
                }
                throw e;
            }
            String uid = Objects.requireNonNull(object.metadata().uid());
            open.put(plane.workspace(), plane.name(), new OpenHub(uid, stateDir.toString()));
            keep(directory);
            if (refusals.remove(plane) != null || Placement.recorded(object).isPresent()) {
                reconcile.accept(plane);
            }
            return directory;
        }

        private StateDirectory keep(StateDirectory directory) {
            StateDirectory before = taken.put(plane, directory);
            if (before != null) {
                before.close();
            }
            requireServing();
            return directory;
        }

        /** A call that outlasted the drain must not take the directory from under the next version. */
        private void requireServing() {
            if (handOvers.get() != handOversAtStart && !serves.test(plane.workspace())) {
                release(plane);
                throw new ApiException.Unavailable("The hub of " + this + " was handed over. Try again.");
            }
        }

        private RuntimeException noPlane() {
            return new ApiException.NotFound("There is no GuestControlPlane " + this + ". Create it first.");
        }

        private RuntimeException notOpen() {
            return new HubException.NotOpen("The plane " + this + " has not opened its hub. Try again once it has.");
        }

        @Override
        public String toString() {
            return plane.name() + " in " + plane.workspace();
        }
    }
}
