package dev.hotloop.cluster.internal;

import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.hotloop.cluster.internal.pass.ClusterConfig;
import dev.hotloop.contracts.cluster.Pass;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Calls {@link Pass#claimGone}. It is a controller of its own because a mapper cannot tell a removal from a change, and
 * because its calls then run on a worker, are retried, and wait out a swap.
 */
@Component(configurationPid = ClusterConfig.PID)
public final class ClaimRemovals implements Controller<NodeClaim> {
    /** The default Pass does nothing when a claim goes. */
    private static final Pass NO_OP = (ref, cluster, client) -> Result.done();

    private final ClusterConfig config;
    private final Whiteboard<Pass> passes = new Whiteboard<>();

    @Activate
    public ClaimRemovals(ClusterConfig config) {
        this.config = config;
    }

    @Override
    public Definition<NodeClaim> define() {
        return Definition.of("clusterclaims", NodeClaim.class)
                .fieldManager(FieldManagers.CLUSTER_PROVIDER)
                .plannable()
                .gone((request, last, client) -> tell(client));
    }

    @Override
    public Result reconcile(Request request, NodeClaim claim, Client client) throws Exception {
        return claim.metadata().deleting() && !request.planning() ? tell(client) : Result.done();
    }

    private Result tell(Client client) throws Exception {
        return passes.call(config.pass(), NO_OP, pass -> {
            pass.claimGone(client);
            return Result.done();
        });
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    void addPass(Pass pass, Map<String, ?> properties) {
        passes.add(pass, properties, () -> {});
    }

    void removePass(Map<String, ?> properties) {
        passes.remove(properties);
    }
}
