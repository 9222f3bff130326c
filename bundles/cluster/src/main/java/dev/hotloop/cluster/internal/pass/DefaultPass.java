package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.cluster.Pass;
import dev.hotloop.contracts.cluster.Probe;
import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.AtprotoIdentity;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads, asks {@link Planner}, and writes.
 *
 * <p>{@code demand} and {@code probe} are called only if {@code plugins} says that they are published. Without a
 * demand, the number of nodes stays.
 */
public record DefaultPass(
        ClusterSettings settings,
        Plugins plugins,
        BiFunction<Ref, Cluster, OptionalInt> demand,
        Probe probe,
        Clock clock)
        implements Pass {
    private static final Logger LOG = LoggerFactory.getLogger(DefaultPass.class);

    /** A store or member is in a state that waiting will not mend. */
    static final class Unhealthy extends Exception {
        Unhealthy(String message) {
            super(message, null, false, false);
        }
    }

    @Override
    public Result pass(Ref ref, Cluster cluster, Client home) throws Exception {
        Client client = home.editor(FieldManagers.CLUSTER_PROVIDER);
        Plan plan = Planner.byItself(ref, cluster, clock.instant()).orElseGet(() -> decide(ref, cluster, client));
        try {
            if (cluster.metadata().deleting() && !plan.writes().isEmpty() && !isBeingDeleted(cluster, client)) {
                return Result.waiting("The server does not show this Cluster as being deleted.");
            }
            if (!plan.report().onto(cluster).statusOrEmpty().equals(cluster.statusOrEmpty())) {
                client.editStatus(cluster, plan.report()::onto);
            }
            Writer writer = new Writer(client, client.in(settings.hostWorkspace()));
            Optional<ApiException> failed = writer.attempt(plan.writes());
            Optional<ApiException> nodesFailed = writer.attempt(plan.nodeWrites());
            Plan.Ending ending = plan.ending().apply(new Plan.Errors(message(failed), message(nodesFailed)));
            if (!ending.report().equals(plan.report())) {
                client.editStatus(cluster, ending.report()::onto);
            }
            ending.warnings().forEach(warning -> LOG.warn("Cluster {} in {}: {}", ref.name(), ref.home(), warning));
            if (ending.failure().isEmpty()) {
                return ending.result();
            }
            // The runtime tells an outage from a fault by the exception's type.
            throw failed.isPresent() ? failed.get() : new Unhealthy(ending.failure());
        } catch (ApiException.NotFound e) {
            // The Cluster or a workspace has just gone.
            return Result.waiting(message(Optional.of(e)));
        }
    }

    /** A teardown that was cut short by taking the finalizer off is still a teardown. {@link Leftovers} finishes it. */
    @Override
    public void gone(Ref ref, Cluster last, Client home) {
        if (last.metadata().deleting() && !isBack(last, home)) {
            Client client = home.editor(FieldManagers.CLUSTER_PROVIDER);
            Writer writer = new Writer(client, client.in(settings.hostWorkspace()));
            HostObjects.read(writer.host().live(), ref.key())
                    .heldBy(last)
                    .store()
                    .ifPresent(store -> writer.send(new Write.Edit<Postgres>(store, Teardown::withDeleteData)));
        }
    }

    /** After a restore from a backup, the cache can still show a deletion that the server has undone. */
    private static boolean isBeingDeleted(Cluster cluster, Client home) {
        return onServer(cluster, home)
                .filter(live -> live.metadata().deleting())
                .isPresent();
    }

    /** A restore from a backup can bring a Cluster back before its removal has been handled. */
    private static boolean isBack(Cluster last, Client home) {
        try {
            return onServer(last, home)
                    .filter(live -> !live.metadata().deleting())
                    .isPresent();
        } catch (ApiException.NotBound | ApiException.NotFound e) {
            return false;
        }
    }

    private static Optional<Cluster> onServer(Cluster cluster, Client home) {
        return home.live()
                .get(Cluster.class, cluster.name())
                .filter(live -> HostObjects.uidOf(live).equals(HostObjects.uidOf(cluster)));
    }

    private Plan decide(Ref ref, Cluster cluster, Client client) {
        HostObjects host;
        try {
            host = readHost(ref, cluster, client.in(settings.hostWorkspace()));
        } catch (ApiException.Fenced e) {
            throw e;
        } catch (ApiException e) {
            if (e instanceof ApiException.Unavailable && !cluster.metadata().deleting()) {
                throw e;
            }
            return Planner.unreadable(cluster, message(Optional.of(e)), settings, clock.instant());
        }
        boolean running = cluster.specOrEmpty().running() && !cluster.metadata().deleting();
        boolean holdsKey = host.of(HostObjects.uidOf(cluster)).store().isPresent();
        Observed seen = new Observed(
                ref,
                cluster,
                holdsKey ? List.of(cluster) : client.list(Cluster.class),
                host,
                client.list(Node.class),
                client.list(NodeClaim.class),
                client.in(ref.account()).list(AtprotoIdentity.class),
                plugins,
                running && plugins.demand() == Plugins.State.PUBLISHED ? demand(ref, cluster) : OptionalInt.empty(),
                running && plugins.probe() == Plugins.State.PUBLISHED ? probed(ref, host.heldBy(cluster)) : Set.of());
        return Planner.given(seen, settings, clock.instant());
    }

    /**
     * The cache shows a workspace that is not bound as empty. Taking that for "all gone" would end a teardown early, so
     * a missing store is checked with the server, unless the Cluster has never run. Lists are left to the cache where
     * that is safe: the server can take 100 ms to confirm that one is current.
     */
    private static HostObjects readHost(Ref ref, Cluster cluster, Client host) {
        HostObjects cached = HostObjects.read(host, ref.key());
        boolean neverRan = !cluster.specOrEmpty().running()
                && !cluster.metadata().finalizers().contains(Finalizers.CLUSTER);
        if (cached.store().isPresent() || neverRan) {
            return cached;
        }
        boolean missing = !cluster.metadata().deleting()
                && host.live()
                        .get(Postgres.class, HostObjects.storeName(ref.key()))
                        .isEmpty();
        return missing ? cached : HostObjects.read(host.live(), ref.key());
    }

    private OptionalInt demand(Ref ref, Cluster cluster) {
        try {
            return demand.apply(ref, cluster);
        } catch (RuntimeException e) {
            LOG.warn("The Demand service failed for Cluster {} in {}: {}", ref.name(), ref.home(), e.toString());
            return OptionalInt.empty();
        }
    }

    private Set<String> probed(Ref ref, HostObjects host) {
        Set<String> passed = new HashSet<>();
        for (Resource member : host.members()) {
            try {
                if (member instanceof HostProcess process
                        && Health.unverified(process).isPresent()
                        && probe.passes(ref, process)) {
                    passed.add(member.name());
                }
            } catch (RuntimeException e) {
                LOG.warn("The probe of {} failed: {}", member.name(), e.toString());
            }
        }
        return passed;
    }

    private static String message(Optional<ApiException> error) {
        return error.map(e -> String.valueOf(e.getMessage())).orElse("");
    }
}
