package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.topology.Source;
import java.util.Set;

/**
 * For whom a client works.
 *
 * @param export for kinds that name none. If it is empty too, they are reached without an export.
 * @param cached the kinds whose events wake this code, so that it may trust the cache for them
 */
public record Session(String fieldManager, String export, Set<Source> cached, Rights rights, Writer writer) {
    public Session(String fieldManager, String export, Set<Source> cached, Rights rights, Permit permit) {
        this(fieldManager, export, cached, rights, new Writer(permit, false));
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
        rights.require(exportOf(kind), kind, verb);
    }

    Session as(String manager) {
        return new Session(manager, export, cached, rights, writer);
    }

    Session live() {
        return new Session(fieldManager, export, Set.of(), rights, writer);
    }

    Session dry() {
        return new Session(fieldManager, export, cached, rights, new Writer(permit(), true));
    }
}
