package dev.hotloop.cluster.internal;

import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.hotloop.cluster.internal.pass.ClusterConfig;
import dev.hotloop.cluster.internal.pass.ClusterSettings;
import dev.hotloop.cluster.internal.pass.DefaultPass;
import dev.hotloop.cluster.internal.pass.Plugins;
import dev.hotloop.cluster.internal.pass.Refusal;
import dev.hotloop.contracts.cluster.Clusters;
import dev.hotloop.contracts.cluster.Demand;
import dev.hotloop.contracts.cluster.Extension;
import dev.hotloop.contracts.cluster.Pass;
import dev.hotloop.contracts.cluster.Probe;
import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.AtprotoIdentity;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Queue;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.SharedState;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;

/**
 * Hands each Cluster to the Pass. It writes only why no Pass can be given one, and that another bundle's was.
 *
 * <p>New settings restart the component, which gives every Cluster a pass under them.
 */
@Component(service = Controller.class, configurationPid = ClusterConfig.PID)
@Designate(ocd = ClusterConfig.class)
public final class ClusterProvider implements Controller<Cluster>, Clusters {
    private static final int DEFAULT_WORKERS = 32;

    private final ClusterConfig config;
    private final KnownClusters records;
    private final Clock clock;
    private final Queue changes = new Queue();
    private final Whiteboard<Pass> passes = new Whiteboard<>();
    private final Whiteboard<Demand> demands = new Whiteboard<>();
    private final Whiteboard<Probe> probes = new Whiteboard<>();

    /** The Clusters that the Pass did not keep. The next Pass must be asked about them too. */
    private final Set<Request> passedOver = ConcurrentHashMap.newKeySet();

    /** In a plan, the services of other bundles count as published but are never called, since they act outside the API. */
    private boolean planning;

    @Activate
    public ClusterProvider(@Reference Manager manager, ClusterConfig config) {
        this(manager.state(), config, Clock.systemUTC());
        planning = manager.planning();
    }

    ClusterProvider(SharedState state, ClusterConfig config, Clock clock) {
        this.config = config;
        this.records = new KnownClusters(state);
        this.clock = clock;
    }

    /** Wrong settings are thrown from here, where the runtime shows them as the controller's state. */
    @Override
    public Definition<Cluster> define() {
        Routes routes = new Routes(records, ClusterSettings.of(config).hostWorkspace());
        return Definition.of("clusterprovider", Cluster.class)
                .workers(config.workers() > 0 ? config.workers() : DEFAULT_WORKERS)
                .fieldManager(FieldManagers.CLUSTER_PROVIDER)
                .watches(Node.class, routes::ofNode)
                .watches(NodeClaim.class, routes::ofClaim)
                .watchesIn(Exports.ATPROTO_IDENTITIES, AtprotoIdentity.class, (at, identity) -> routes.ofIdentity(at))
                .watchesIn(Exports.HOST_PROCESSES, HostProcess.class, routes::ofHostObject)
                .watchesIn(Exports.HOST_PROCESSES, Postgres.class, routes::ofHostObject)
                .watchesIn(Exports.HOST_PROCESSES, OpenBaoServer.class, routes::ofHostObject)
                .events(changes)
                .plannable()
                .gone(this::gone);
    }

    @Override
    public Result reconcile(Request request, Cluster cluster, Client client) throws Exception {
        String did = cluster.specOrEmpty().account();
        if (!Ref.isHome(request.workspace())) {
            return refuse(cluster, Refusal.notAHome(request.workspace(), did), client);
        }
        Ref ref = new Ref(did, request.workspace(), cluster.name());
        if (did.isBlank() && !cluster.metadata().deleting()) {
            records.drop(request, ref);
            return refuse(cluster, Refusal.noAccount(), client);
        }
        // Added before the Pass is chosen, so that a Pass that is published meanwhile wakes this Cluster.
        passedOver.add(request);
        Pass builtIn = defaultPass(cluster);
        return passes.call(config.pass(), builtIn, pass -> {
            if (planning && !builtIn.equals(pass)) {
                return Result.done();
            }
            if (!pass.keep(ref)) {
                records.drop(request, ref);
                return Result.done();
            }
            records.add(request, ref);
            passedOver.remove(request);
            boolean other = !builtIn.equals(pass);
            if (!other && keptFromDefault(cluster)) {
                return OtherPass.hold(cluster, client, clock.instant());
            }
            if (!other && probes.any()) {
                records.servedWithProbe(request);
            }
            return pass.pass(ref, OtherPass.record(cluster, other, client), client);
        });
    }

    @Override
    public List<Ref> known() {
        return List.copyOf(records.all().values());
    }

    @Override
    public void changed(String key) {
        changes.addAll(records.withKey(key));
    }

    void gone(Request request, Cluster last, Client client) throws Exception {
        passedOver.remove(request);
        if (!Ref.isHome(request.workspace())) {
            return;
        }
        Ref ref = new Ref(last.specOrEmpty().account(), request.workspace(), last.name());
        records.drop(request, ref);
        // Another Cluster may have been refused because this one had the key.
        changed(ref.key());
        Pass builtIn = defaultPass(last);
        passes.call(config.pass(), builtIn, pass -> {
            if (pass.keep(ref) && !(builtIn.equals(pass) && keptFromDefault(last))) {
                pass.gone(ref, last, client);
            }
            return Result.done();
        });
    }

    private Result refuse(Cluster cluster, Refusal refusal, Client home) {
        Client client = home.editor(FieldManagers.CLUSTER_PROVIDER);
        if (cluster.metadata().deleting()) {
            // Nothing was ever made for it, so a finalizer that its creator added has nothing to wait for.
            client.edit(cluster, latest -> latest.withMetadata(latest.metadata().withoutFinalizer(Finalizers.CLUSTER)));
        } else {
            client.editStatus(cluster, latest -> refusal.onto(latest, clock.instant()));
        }
        return Result.done();
    }

    private boolean keptFromDefault(Cluster cluster) {
        return OtherPass.serves(cluster) && !config.pass().equals(Whiteboard.DEFAULT);
    }

    private Pass defaultPass(Cluster cluster) {
        ClusterSettings settings = ClusterSettings.of(config);
        Plugins.Services services = new Plugins.Services(demands.any(), probes.any(), records.anyServedWithProbe());
        // These two stand in for a service that is unregistered during the pass.
        Demand noDemand = (at, asked) -> {
            throw new IllegalStateException("It has just been unregistered.");
        };
        Probe noProbe = (at, member) -> false;
        return new DefaultPass(
                settings,
                Plugins.of(settings, services, cluster),
                (at, asked) -> planning
                        ? OptionalInt.empty()
                        : OptionalInt.of(demands.call("", noDemand, demand -> demand.nodes(at, asked))),
                (at, member) -> !planning && probes.call("", noProbe, probe -> probe.passes(at, member)),
                clock);
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    void addPass(Pass pass, Map<String, ?> properties) {
        add(passes, pass, properties);
    }

    void removePass(Map<String, ?> properties) {
        remove(passes, properties);
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    void addDemand(Demand demand, Map<String, ?> properties) {
        add(demands, demand, properties);
    }

    void removeDemand(Map<String, ?> properties) {
        remove(demands, properties);
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    void addProbe(Probe probe, Map<String, ?> properties) {
        add(probes, probe, properties);
    }

    void removeProbe(Map<String, ?> properties) {
        remove(probes, properties);
    }

    private <S extends Extension> void add(Whiteboard<S> board, S service, Map<String, ?> properties) {
        board.add(service, properties, planning ? () -> {} : service.attach(this));
        wakeAll();
    }

    private void remove(Whiteboard<?> board, Map<String, ?> properties) {
        board.remove(properties);
        wakeAll();
    }

    private void wakeAll() {
        changes.addAll(List.copyOf(passedOver));
        changes.addAll(records.all().keySet());
    }
}
