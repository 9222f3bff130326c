package dev.hotloop.guestcontrolplane.internal.hub;

import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.guestcontrolplane.internal.store.StateDirectory;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a hub's files may lie. With several hosts a workspace can move, and its queues must be there when it arrives.
 * The operator names the volume that follows it; and since a path can be mounted wrongly, the plane's object records
 * which directory holds its queues, and a host that sees another one refuses. Without a shared volume it records
 * that only while events wait, so that a new home costs a plane nothing unless it would lose some.
 *
 * @param local holds the hubs while there is no shared volume.
 */
public record Placement(Path local, Supplier<String> sharedVolume, BooleanSupplier otherHosts) {
    private static final String ANNOTATION = "socialweb.computer/hub";
    private static final String SETTING = "sharedVolume in etc/hotloop.guestcontrolplane.cfg";

    /** Why no hub can open on this host, if that is so. */
    public Optional<String> problem() {
        Optional<Path> volume = volume();
        if (volume.isEmpty()) {
            return severalHosts()
                    ? Optional.of("With several hosts, each would keep its own part of the guests' queues. Mount one"
                            + " volume on all of them and name it as " + SETTING
                            + ", or stop the others and restart this host.")
                    : Optional.empty();
        }
        return volume.filter(path -> !path.isAbsolute() || !Files.isDirectory(path))
                .map(path -> "The shared volume " + path + " is not the absolute path of a directory. Mount it, or"
                        + " correct " + SETTING + ".");
    }

    boolean severalHosts() {
        return otherHosts.getAsBoolean();
    }

    /** The directory of a plane that names none. No workspace path has an underscore, so no two planes share one. */
    Path stateDirOf(Target plane) {
        Path relative = Path.of(plane.workspace().replace(':', '_'), plane.name());
        Path here = local.resolve(relative).normalize();
        Path chosen = volume().orElse(local).resolve(relative).normalize();
        if (!StateDirectory.existsAt(chosen) && StateDirectory.existsAt(here)) {
            throw new HubException.Split("The queues of " + plane.name() + " in " + plane.workspace() + " are still in "
                    + here + ". Stop the host and move that directory to " + chosen + ".");
        }
        return chosen;
    }

    /** Refuses a directory that the next host would not see. */
    void admit(Path stateDir) {
        problem().ifPresent(problem -> {
            throw new HubException.Split(problem);
        });
        Optional<Path> volume = volume().map(Path::normalize);
        if (severalHosts() && volume.filter(stateDir::startsWith).isEmpty()) {
            throw new HubException.Split("With several hosts, " + stateDir + " would not follow its workspace. Open the"
                    + " hub below the shared volume " + sharedVolume.get() + ".");
        }
    }

    boolean isShared() {
        return volume().isPresent();
    }

    /** The id of the directory that the plane's queues are in, if it records one. */
    static Optional<String> recorded(GuestControlPlane plane) {
        return plane.metadata().annotation(ANNOTATION);
    }

    /** Records the directory on the plane, or takes that record off. One of another directory is left alone. */
    static void setRecorded(StateDirectory directory, boolean wanted, GuestControlPlane plane, Client client) {
        client.edit(plane, latest -> {
            Map<String, String> annotations = new HashMap<>(latest.metadata().annotations());
            if (wanted) {
                annotations.putIfAbsent(ANNOTATION, directory.id());
            } else {
                annotations.remove(ANNOTATION, directory.id());
            }
            return latest.withMetadata(latest.metadata().withAnnotations(annotations));
        });
    }

    /**
     * Refuses a directory that is not the one the previous host used.
     *
     * @param left the directory that this host has open for the plane. A caller may leave it by naming another.
     */
    void confirm(StateDirectory directory, @Nullable StateDirectory left, GuestControlPlane plane, Client client) {
        if (!isShared() && recorded(plane).isEmpty()) {
            return;
        }
        boolean named = !directory.path().startsWith(local.normalize());
        if (!isShared() && named && left != null && recorded(plane).equals(Optional.of(left.id()))) {
            setRecorded(left, false, plane, client);
            return;
        }
        client.edit(plane, latest -> {
            if (!latest.metadata().annotation(ANNOTATION).orElse(directory.id()).equals(directory.id())) {
                throw new HubException.Split("The queues of " + plane.name() + " in " + client.workspace()
                        + " are not those that this host sees in " + directory.path() + ". Mount the volume that holds"
                        + " them, or go back to the home that does, or give them up by removing the plane's annotation "
                        + ANNOTATION + ".");
            }
            return latest.withMetadata(latest.metadata().withAnnotation(ANNOTATION, directory.id()));
        });
    }

    private Optional<Path> volume() {
        return Optional.of(sharedVolume.get().trim())
                .filter(path -> !path.isEmpty())
                .map(Path::of);
    }
}
