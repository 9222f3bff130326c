package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A piece of state to deliver to a system outside the control plane, once. */
@ApiKind(group = Groups.MAIN, plural = "statesyncs", export = Exports.APPLICATIONS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Adapter", path = ".spec.sink.adapter")
@Column(name = "Attempts", path = ".status.attempts")
@Column(name = "Error", path = ".status.lastError", wide = true)
public record StateSync(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, StateSyncWithers {

    public static StateSync of(Meta metadata, Spec spec) {
        return new StateSync(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            String idempotencyKey,
            Sink sink,
            @Nullable Source source,
            @OneOf(Direction.class) @OmitEmpty @Nullable String direction,
            @Nullable ObjectNode payload,

            @OneOf(ConflictPolicy.class) @OmitEmpty @Nullable
            String conflictPolicy,

            @OneOf(DeletionPolicy.class) @OmitEmpty @Nullable
            String deletionPolicy,

            @OmitEmpty boolean suspend,
            @Nullable Ack ack,
            @Nullable Retry retry)
            implements StateSyncSpecWithers {
        public static final Spec EMPTY = StateSyncSpecWithers.empty();

        public Spec {
            payload = Copies.ofTree(payload);
        }

        public static Spec of(String idempotencyKey, Sink sink) {
            return EMPTY.withIdempotencyKey(idempotencyKey).withSink(sink);
        }
    }

    public record Source(
            @OmitEmpty @Nullable String workspace,
            @OmitEmpty @Nullable String apiVersion,
            @OmitEmpty @Nullable String kind,
            @OmitEmpty @Nullable String name,
            @OmitEmpty @Nullable String uid,
            @OmitEmpty long generation)
            implements StateSyncSourceWithers {
        public static final Source EMPTY = StateSyncSourceWithers.empty();
    }

    public record Sink(
            String adapter,
            @OmitEmpty @Nullable String workspace,
            @OmitEmpty @Nullable String collection,
            @OmitEmpty @Nullable String target,
            @OmitEmpty @Nullable String submitEventUrl)
            implements StateSyncSinkWithers {
        public static Sink of(String adapter) {
            return StateSyncSinkWithers.empty().withAdapter(adapter);
        }
    }

    public record Ack(
            List<String> paths, @OmitEmpty @Nullable String fieldManager) implements StateSyncAckWithers {
        public static final Ack EMPTY = StateSyncAckWithers.empty();

        public Ack {
            paths = List.copyOf(paths);
        }
    }

    public record Retry(
            @OmitEmpty long maxAttempts, @OmitEmpty long backoffSeconds) implements StateSyncRetryWithers {
        public static final Retry EMPTY = StateSyncRetryWithers.empty();
    }

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty long observedGeneration,
            @OmitEmpty @Nullable String desiredHash,
            @Nullable Long cursor,
            @OmitEmpty long attempts,
            @OmitEmpty @Nullable String lastAttemptAt,
            @OmitEmpty @Nullable String lastError,
            @Nullable Observed observed,
            @Nullable Acked acked,
            List<Condition> conditions)
            implements StateSyncStatusWithers {
        public static final Status EMPTY = StateSyncStatusWithers.empty();

        public Status {
            conditions = List.copyOf(conditions);
        }
    }

    public record Observed(
            boolean exists,
            @OmitEmpty @Nullable String ref,
            @OmitEmpty @Nullable String cid,
            @OmitEmpty @Nullable String hash,
            @OmitEmpty @Nullable String at,
            Map<String, String> meta)
            implements StateSyncObservedWithers {
        public Observed {
            meta = Copies.ofMap(meta);
        }

        public static Observed of(boolean exists) {
            return StateSyncObservedWithers.empty().withExists(exists);
        }
    }

    public record Acked(
            @OmitEmpty @Nullable String ref,
            @OmitEmpty @Nullable String cid,
            @OmitEmpty @Nullable String at,
            @OmitEmpty @Nullable String eventUri,
            @OmitEmpty @Nullable String eventCid)
            implements StateSyncAckedWithers {
        public static final Acked EMPTY = StateSyncAckedWithers.empty();
    }

    public static final class Direction {
        public static final String OUTBOUND = "Outbound";
        public static final String INBOUND = "Inbound";
        public static final String BOTH = "Both";

        private Direction() {}
    }

    public static final class ConflictPolicy {
        public static final String SOURCE_WINS = "SourceWins";
        public static final String TARGET_WINS = "TargetWins";
        public static final String REPORT_ONLY = "ReportOnly";

        private ConflictPolicy() {}
    }

    public static final class DeletionPolicy {
        public static final String RETAIN = "Retain";
        public static final String DELETE_REMOTE = "DeleteRemote";
        public static final String ACK_THEN_DELETE = "AckThenDelete";

        private DeletionPolicy() {}
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String DELIVERING = "Delivering";
        public static final String ACKED = "Acked";
        public static final String DRIFTED = "Drifted";
        public static final String FAILED = "Failed";
        public static final String STALLED = "Stalled";

        private Phase() {}
    }
}
