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
                    .filter(endpoint -> endpoint.listed() && !endpoint.vacant())
                    .map(endpoint -> lack(endpoint, source))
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
                if (!endpoint.listed()) {
                    // A missing slice or export is reported as the export's problem.
                    problems.add(export.problem().isEmpty() ? ProblemMessages.ofUnlisted(endpoint) : "");
                    continue;
                }
                problems.add(persistent(endpoint, endpoint.definitionKind(), endpoint.definitions()));
                if (ofBindings(endpoint).isEmpty() && !endpoint.vacant()) {
                    endpoint.caches()
                            .forEach((source, cache) ->
                                    problems.add(persistent(endpoint, source.resource(), cache.watch())));
                }
                endpoint.caches().values().stream()
                        .flatMap(cache -> cache.store().evicted().stream())
                        .forEach(cluster -> problems.add(ProblemMessages.ofEvicted(endpoint.pathOf(cluster))));
                endpoint.schemas()
                        .mixed()
                        .forEach(kind -> problems.add(ProblemMessages.ofMixedSchemas(endpoint, kind)));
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
                if (endpoint.definitionKind().equals(Binding.RESOURCE)) {
                    all.add(info(endpoint, Binding.RESOURCE, endpoint.definitions()));
                }
                endpoint.caches().forEach((source, cache) -> all.add(info(endpoint, source.resource(), cache.watch())));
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
                .map(Health::ofBindings)
                .filter(problem -> !problem.isEmpty())
                .findFirst()
                .orElse(export.problem());
    }

    private static String lack(Endpoint endpoint, Source source) {
        ApiResource resource = source.resource();
        KindCache cache = endpoint.caches().get(source);
        ListWatch watch = cache == null ? null : cache.watch();
        String problem = ofBindings(endpoint);
        if (problem.isEmpty() && watch != null) {
            problem = persistent(endpoint, resource, watch);
        }
        boolean synced =
                endpoint.knowsItsWorkspaces() && watch != null && watch.store().synced();
        return problem.isEmpty() && !synced
                ? "The kind " + resource + " of the export " + endpoint.export() + " is being listed."
                : problem;
    }

    private static String ofBindings(Endpoint endpoint) {
        return endpoint.plain() ? "" : persistent(endpoint, endpoint.definitionKind(), endpoint.definitions());
    }

    private static String persistent(Endpoint endpoint, ApiResource resource, ListWatch watch) {
        ListWatch.Trouble trouble = watch.trouble();
        return trouble == null || trouble.failures() < PERSISTENT
                ? ""
                : ProblemMessages.ofWatch(endpoint, resource, trouble, watch.lists() > 0);
    }

    private static WatchInfo info(Endpoint endpoint, ApiResource resource, ListWatch watch) {
        ListWatch.Trouble trouble = watch.trouble();
        boolean current = watch.store().synced() && !watch.store().isStale();
        return new WatchInfo(
                endpoint.export(),
                resource.kind() + watch.store().view().suffix(),
                endpoint.url(),
                trouble != null ? "retrying" : current ? "watching" : "listing",
                watch.objects(),
                watch.lists(),
                trouble == null ? "" : ProblemMessages.ofWatch(endpoint, resource, trouble, watch.lists() > 0));
    }
}
