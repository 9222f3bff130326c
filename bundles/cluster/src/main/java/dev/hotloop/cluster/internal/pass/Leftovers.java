package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Annotations;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Handles stores whose Cluster was removed without a teardown, also while no host was running. Their members are stopped.
 * The data is wiped only if the Cluster was seen to be deleted: a home that is restored from a backup has new UIDs, and
 * must not lose its data for that.
 */
@Component(configurationPid = ClusterConfig.PID)
public final class Leftovers implements Controller<Postgres> {
    private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);
    private static final Duration RECHECK = Duration.ofMinutes(10);

    private final ClusterConfig config;

    @Activate
    public Leftovers(ClusterConfig config) {
        this.config = config;
    }

    @Override
    public Definition<Postgres> define() {
        String host = ClusterSettings.of(config).hostWorkspace();
        return Definition.of("clusterleftovers", Postgres.class)
                .inWorkspaces(host::equals)
                .plannable()
                .fieldManager(FieldManagers.CLUSTER_PROVIDER)
                .only(store -> HostObjects.stampOf(store).isPresent())
                .watches(HostProcess.class, (source, member) -> storeOfMember(source, member, host))
                .watches(OpenBaoServer.class, (source, member) -> storeOfMember(source, member, host))
                .watches(Cluster.class, (source, cluster) -> storeOfCluster(source, host));
    }

    @Override
    public Result reconcile(Request request, Postgres store, Client client) {
        String uid = HostObjects.stampOf(store).orElseThrow();
        Optional<String> home = store.metadata().annotation(Annotations.CLUSTER_HOME);
        Optional<String> key = store.metadata().label(Labels.CLUSTER);
        if (home.isEmpty() || key.isEmpty() || holds(client.in(home.get()), uid)) {
            return Result.done();
        }
        boolean deleteData = store.specOrEmpty().deleteData();
        try {
            if (holds(client.in(home.get()).live(), uid)) {
                return Result.done();
            }
        } catch (ApiException.NotBound | ApiException.NotFound | ApiException.Forbidden e) {
            if (!deleteData) {
                return keep(
                        store,
                        "its home " + home.get() + " cannot be read. If that is gone for good, set"
                                + " spec.deleteData on the store to remove it and its members.");
            }
        }
        Client editor = client.editor(FieldManagers.CLUSTER_PROVIDER);
        Writer writer = new Writer(editor, editor);
        HostObjects left = HostObjects.read(client, key.get()).of(uid);
        if (!left.members().isEmpty()) {
            Reap.members(left, member -> true).forEach(writer::send);
            return Result.waiting("stopping the members of a Cluster that is gone");
        }
        if (deleteData) {
            Teardown.wipe(store).forEach(writer::send);
            return Result.done();
        }
        return keep(
                store,
                "its Cluster in " + home.get() + " went without a teardown. Set spec.deleteData on the store"
                        + " to remove it, or remove its annotation " + Annotations.CLUSTER_UID
                        + " to hand it to a new Cluster.");
    }

    private static Result keep(Postgres store, String why) {
        LOG.warn("Postgres {} is kept: {}", store.name(), why);
        return Result.waiting("Kept: " + why, RECHECK);
    }

    private static boolean holds(Client home, String uid) {
        return home.list(Cluster.class).stream()
                .anyMatch(cluster -> uid.equals(cluster.metadata().uid()));
    }

    private static List<Request> storeOfMember(Request source, Resource member, String host) {
        return member
                .metadata()
                .label(Labels.CLUSTER)
                .filter(key -> source.workspace().equals(host))
                .stream()
                .map(key -> source.sibling(HostObjects.storeName(key)))
                .toList();
    }

    private static List<Request> storeOfCluster(Request cluster, String host) {
        return Ref.isHome(cluster.workspace())
                ? List.of(Request.at(host, HostObjects.storeName(new Ref("", cluster.workspace(), "").key())))
                : List.of();
    }
}
