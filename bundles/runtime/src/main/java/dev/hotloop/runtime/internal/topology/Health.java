package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.ListWatch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Says what is wrong with a topology. Each answer is one line with its remedy, or empty if all is well. */
public final class Health {
    /** Watches end for routine reasons, so one that has synced counts as broken only after failing this often. */
    private static final int PERSISTENT = 3;

    private final String server;
    private final Map<String, Export> exports;

    Health(String server, Map<String, Export> exports) {
        this.server = server;
        this.exports = exports;
    }

    public String server() {
        return server;
    }

    /** What keeps these sources from being served anywhere. One working endpoint is enough, and so is having none. */
    public String waitsFor(Collection<Source> sources) {
        if (!server.isEmpty()) {
            return server;
        }
        for (Source source : sources) {
            Export export = exports.get(source.export());
            if (export == null || !export.discovered()) {
                return "The export " + source.export() + " is being looked up.";
            }
            if (!export.problem().isEmpty()) {
                return export.problem();
            }
            List<String> lacks = export.endpoints().stream()
                    .filter(endpoint -> !endpoint.vacant())
                    .map(endpoint -> lack(endpoint, source.resource()))
                    .toList();
            if (!lacks.isEmpty() && !lacks.contains("")) {
                return lacks.get(0);
            }
        }
        return "";
    }

    /** The failures of single endpoints, which may leave the others working. */
    public List<String> endpointProblems() {
        List<String> problems = new ArrayList<>();
        for (Export export : exports.values()) {
            for (Endpoint endpoint : export.endpoints()) {
                String ofBindings = persistent(endpoint, Endpoint.BINDINGS, endpoint.bindings());
                problems.add(ofBindings);
                if (ofBindings.isEmpty() && !endpoint.vacant()) {
                    endpoint.watches()
                            .forEach((resource, watch) -> problems.add(persistent(endpoint, resource, watch)));
                }
            }
        }
        return problems.stream()
                .filter(problem -> !problem.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    public List<WatchInfo> watches() {
        List<WatchInfo> all = new ArrayList<>();
        for (Export export : exports.values()) {
            for (Endpoint endpoint : export.endpoints()) {
                if (!endpoint.plain()) {
                    all.add(info(endpoint, Endpoint.BINDINGS, endpoint.bindings()));
                }
                endpoint.watches().forEach((resource, watch) -> all.add(info(endpoint, resource, watch)));
            }
        }
        all.sort(Comparator.comparing(WatchInfo::export)
                .thenComparing(WatchInfo::kind)
                .thenComparing(WatchInfo::endpoint));
        return List.copyOf(all);
    }

    /** Why waiting for the export's bindings is pointless. */
    String obstacle(String name) {
        Export export = exports.get(name);
        if (export == null) {
            return "";
        }
        return export.endpoints().stream()
                .filter(endpoint -> !endpoint.knowsItsWorkspaces())
                .map(endpoint -> persistent(endpoint, Endpoint.BINDINGS, endpoint.bindings()))
                .filter(problem -> !problem.isEmpty())
                .findFirst()
                .orElse(export.problem());
    }

    private static String lack(Endpoint endpoint, ApiResource resource) {
        ListWatch watch = endpoint.watches().get(resource);
        String problem = persistent(endpoint, Endpoint.BINDINGS, endpoint.bindings());
        if (problem.isEmpty() && watch != null) {
            problem = persistent(endpoint, resource, watch);
        }
        boolean synced =
                endpoint.knowsItsWorkspaces() && watch != null && watch.store().synced();
        return problem.isEmpty() && !synced
                ? "The kind " + resource + " of the export " + endpoint.export() + " is being listed."
                : problem;
    }

    private static String persistent(Endpoint endpoint, ApiResource resource, ListWatch watch) {
        ListWatch.Trouble trouble = watch.trouble();
        return trouble == null || trouble.failures() < PERSISTENT ? "" : Troubles.ofWatch(endpoint, resource, trouble);
    }

    private static WatchInfo info(Endpoint endpoint, ApiResource resource, ListWatch watch) {
        ListWatch.Trouble trouble = watch.trouble();
        return new WatchInfo(
                endpoint.export(),
                resource.kind(),
                endpoint.url(),
                trouble != null ? "retrying" : watch.store().synced() ? "watching" : "listing",
                watch.store().size(),
                watch.lists(),
                trouble == null ? "" : Troubles.ofWatch(endpoint, resource, trouble));
    }
}
