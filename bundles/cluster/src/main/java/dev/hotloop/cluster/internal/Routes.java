package dev.hotloop.cluster.internal;

import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Resource;
import java.util.List;

/**
 * Which Clusters an event concerns. A tenant can write any label or key, so those lead out of their own workspace only
 * from the host workspace.
 */
record Routes(KnownClusters records, String hostWorkspace) {

    List<Request> ofNode(Request source, Node node) {
        return referredTo(source, node.specOrEmpty().clusterRef());
    }

    List<Request> ofClaim(Request source, NodeClaim claim) {
        return claim.metadata().ownerReferences().stream()
                .filter(owner -> owner.kind().equals("Cluster") && !owner.name().isEmpty())
                .findFirst()
                .map(owner -> List.of(source.sibling(owner.name())))
                .orElseGet(() -> referredTo(source, claim.specOrEmpty().clusterRef()));
    }

    List<Request> ofIdentity(Request source) {
        return records.inAccount(source.workspace());
    }

    List<Request> ofHostObject(Request source, Resource object) {
        return object.metadata()
                .label(Labels.CLUSTER)
                .filter(key -> source.workspace().equals(hostWorkspace))
                .map(records::withKey)
                .orElse(List.of());
    }

    /** A reference holds a Cluster's key or its name. */
    private List<Request> referredTo(Request source, LocalRef reference) {
        String name = reference.name().trim();
        if (name.isEmpty()) {
            return List.of();
        }
        List<Request> byKey = records.withKey(name).stream()
                .filter(known -> known.cluster().equals(source.cluster())
                        || source.workspace().equals(hostWorkspace))
                .toList();
        return byKey.isEmpty() ? List.of(source.sibling(name)) : byKey;
    }
}
