package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.List;
import java.util.Set;

/**
 * For whom a client works.
 *
 * @param export for kinds that name none. If it is empty too, they are reached without an export.
 * @param cached the kinds whose events wake this code, so that it may trust the cache for them
 * @param on the service cluster, or empty for the workspace itself
 */
public record Session(String fieldManager, String export, Set<Source> cached, Rights rights, Writer writer, String on) {
    public Session(String fieldManager, String export, Set<Source> cached, Rights rights, Permit permit) {
        this(fieldManager, export, cached, rights, new Writer(permit, false), "");
    }

    public Permit permit() {
        return writer.permit();
    }

    /** Whether its writes are not stored: the server only checks them, or they are recorded. */
    boolean dryRun() {
        return writer.dryRun() || permit().recording() != null;
    }

    String exportOf(Kind<?> kind) {
        return kind.export().isEmpty() ? export : kind.export();
    }

    /** Fails unless the bundle may do that. */
    void require(String verb, Kind<?> kind) {
        if (on.isEmpty()) {
            rights.require(exportOf(kind), kind, verb);
        } else if (!kind.namespaced() || verb.equals("watch")) {
            throw new ApiException.Forbidden("Cannot " + verb + " " + ApiResource.of(kind) + " on " + on
                    + ": a client for another cluster reaches only its workspace's namespaces, and does not wait.");
        } else if (!verb.equals("get")
                && !kindsOn(on).stream().map(ApiResource::of).toList().contains(ApiResource.of(kind))) {
            throw new ApiException.Forbidden("Cannot " + verb + " " + ApiResource.of(kind) + " on " + on
                    + ", because the controller does not declare that. Add ownsOn(\"" + on + "\", " + kind.name()
                    + ".class) to its definition."
                    + (verb.equals("list")
                            ? " A list there has only what this host made; get any other object by name."
                            : ""));
        }
    }

    Session on(String cluster) {
        if (kindsOn(cluster).isEmpty()) {
            throw new IllegalArgumentException("This client's controller owns nothing on the cluster '" + cluster
                    + "'. Add ownsOn(\"" + cluster + "\", ...) to its definition, and use the client of a reconcile.");
        }
        return new Session(fieldManager, export, cached, rights, writer, cluster);
    }

    private List<Kind<?>> kindsOn(String cluster) {
        ControllerSpec<?> controller = permit().controller();
        return controller == null ? List.of() : controller.kindsOn(cluster);
    }

    Session as(String manager) {
        return new Session(manager, export, cached, rights, writer, on);
    }

    Session live() {
        return new Session(fieldManager, export, Set.of(), rights, writer, on);
    }

    Session dry() {
        return new Session(fieldManager, export, cached, rights, new Writer(permit(), true), on);
    }
}
