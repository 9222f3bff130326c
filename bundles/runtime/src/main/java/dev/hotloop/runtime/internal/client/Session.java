package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.internal.topology.Source;
import java.util.Set;

/**
 * For whom a client works.
 *
 * @param export for kinds that name none. If it is empty too, they are reached without an export.
 * @param cached the kinds whose events wake this code, so that it may trust the cache for them
 */
public record Session(String fieldManager, String export, Set<Source> cached, boolean dryRun, Permit permit) {
    Writer writer() {
        return new Writer(permit, dryRun);
    }

    Session as(String manager) {
        return new Session(manager, export, cached, dryRun, permit);
    }

    Session live() {
        return new Session(fieldManager, export, Set.of(), dryRun, permit);
    }

    Session dry() {
        return new Session(fieldManager, export, cached, true, permit);
    }
}
