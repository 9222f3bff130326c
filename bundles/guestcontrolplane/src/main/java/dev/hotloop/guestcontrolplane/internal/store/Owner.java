package dev.hotloop.guestcontrolplane.internal.store;

import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The file that says whose directory it is. The lock alone would not do: a plane of another workspace that got there
 * first after a restart would find none of the VMs, and delete every queue.
 */
final class Owner {
    static final String FILE = "hub.json";

    private Owner() {}

    /** Marks the directory as the plane's, unless it is another's, and gives the directory's random id. */
    static String claim(Path directory, Target plane, Disk disk) throws IOException {
        Path file = directory.resolve(FILE);
        if (Files.notExists(file)) {
            disk.replace(
                    file,
                    Json.bytes(Json.object()
                            .put("format", Line.FORMAT)
                            .put("id", UUID.randomUUID().toString())
                            .put("workspace", plane.workspace())
                            .put("plane", plane.name())));
        }
        JsonNode owner = read(file);
        if (owner.path("format").asLong(0) != Line.FORMAT) {
            throw unknownFormat(file, owner.path("format").asLong(0));
        }
        String workspace = owner.path("workspace").asString("");
        String name = owner.path("plane").asString("");
        if (!workspace.equals(plane.workspace()) || !name.equals(plane.name())) {
            throw new HubException.InUse(directory + " belongs to the plane " + name + " in " + workspace
                    + ". Give this plane a directory of its own, or delete that one.");
        }
        return owner.path("id").asString("");
    }

    static HubException unknownFormat(Path file, long format) {
        return new HubException.Storage(
                file + " is in format " + format + ", and this release reads format " + Line.FORMAT
                        + ". Run the release that wrote it.",
                null);
    }

    private static JsonNode read(Path file) throws IOException {
        try {
            return Json.parse(Files.readAllBytes(file));
        } catch (JacksonException e) {
            throw new HubException.Storage(file + " is not JSON. Restore it, or delete it to have it made anew.", e);
        }
    }
}
