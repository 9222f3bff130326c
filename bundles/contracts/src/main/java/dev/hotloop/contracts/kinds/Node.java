package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node of a {@link Cluster}. Not the Kubernetes built-in of that name. */
@ApiKind(group = Groups.MAIN, plural = "nodes", export = Exports.CLUSTERS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Cluster", path = ".spec.clusterRef.name")
public record Node(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, NodeWithers {

    public static Node of(Meta metadata, Spec spec) {
        return new Node(metadata, spec, null);
    }

    /**
     * What is asked for.
     *
     * @param clusterRef The Cluster, by its name or key.
     */
    public record Spec(LocalRef clusterRef) implements NodeSpecWithers {
        public static final Spec EMPTY = NodeSpecWithers.empty();
    }

    /**
     * What was last observed.
     *
     * @param phase Pending until its claim runs, and Draining once its release is decided.
     * @param nodeExpiry When it expires, in Unix seconds. 0 means never.
     */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @Nullable Long nodeExpiry,
            List<Condition> conditions)
            implements NodeStatusWithers {
        public static final Status EMPTY = NodeStatusWithers.empty();

        public Status {
            conditions = List.copyOf(conditions);
        }
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String RUNNING = "Running";
        public static final String DRAINING = "Draining";

        private Phase() {}
    }
}
