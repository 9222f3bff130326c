package dev.hotloop.cluster.internal;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The Clusters that have been given to a Pass, and what other bundles' services did for them. All versions of the bundle
 * share this, so a swap loses nothing. A key can have several Clusters, since a refused one must not take the events of
 * the one that is served. Thread-safe.
 */
final class KnownClusters {
    private static final String ALL = "all";

    private final Table<Request, Ref> byKey;
    private final Table<Request, Ref> byAccount;
    private final Table<Request, Boolean> probed;

    KnownClusters(SharedState state) {
        byKey = state.table("clustersByKey", Request.class, Ref.class);
        byAccount = state.table("clustersByAccount", Request.class, Ref.class);
        probed = state.table("probed", Request.class, Boolean.class);
    }

    void add(Request request, Ref ref) {
        byKey.put(ref.key(), request, ref);
        byAccount.put(ref.account(), request, ref);
    }

    void drop(Request request, Ref ref) {
        byKey.remove(ref.key(), request);
        byAccount.remove(ref.account(), request);
        probed.remove(ALL, request);
    }

    List<Request> withKey(String key) {
        return sorted(byKey.in(key));
    }

    /** @param account the path of the account's workspace */
    List<Request> inAccount(String account) {
        return sorted(byAccount.in(account));
    }

    Map<Request, Ref> all() {
        return byKey.workspaces().stream()
                .flatMap(key -> byKey.in(key).entrySet().stream())
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    void servedWithProbe(Request request) {
        probed.put(ALL, request, true);
    }

    /** Whether any of the Clusters was served while a Probe was published. */
    boolean anyServedWithProbe() {
        return !probed.workspaces().isEmpty();
    }

    private static List<Request> sorted(Map<Request, Ref> rows) {
        return rows.keySet().stream()
                .sorted(Comparator.comparing(Request::cluster).thenComparing(Request::name))
                .toList();
    }
}
