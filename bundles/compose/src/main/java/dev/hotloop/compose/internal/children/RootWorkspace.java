package dev.hotloop.compose.internal.children;

import dev.hotloop.contracts.compose.Root;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and deletes in one workspace on behalf of a root. A workspace that does not bind a kind has no objects of it.
 *
 * @param client writes as the root's manager
 */
record RootWorkspace(Root root, Client client, Ownership ownership) {
    private static final Logger LOG = LoggerFactory.getLogger(RootWorkspace.class);

    static RootWorkspace of(Client client, Root root, String workspace) {
        String path = workspace.isBlank() ? root.workspace() : workspace.trim();
        Client there = path.equals(client.workspace()) ? client : client.in(path);
        return new RootWorkspace(root, there.as(root.manager()), new Ownership(root, path.equals(root.workspace())));
    }

    Optional<Untyped> get(Kind<?> kind, Meta which) {
        try {
            return client.get(kind.untyped(), Objects.requireNonNullElse(which.namespace(), ""), which.name());
        } catch (ApiException.NotBound e) {
            return Optional.empty();
        }
    }

    List<Untyped> list(Kind<?> kind, Map<String, String> labels) {
        try {
            return client.list(kind.untyped(), labels);
        } catch (ApiException.NotBound e) {
            return List.of();
        }
    }

    /** Deletes those that are not terminating yet, and returns how many it was given. */
    int delete(List<Untyped> objects) {
        for (Untyped object : objects) {
            if (!object.metadata().deleting() && client.delete(object)) {
                LOG.info("Deleted {}/{} in {} for {}", object.kind().name(), object.name(), client.workspace(), root);
            }
        }
        return objects.size();
    }
}
