package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.schema.MaxLength;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A set of rentals that ends by itself. */
@ApiKind(group = Groups.MAIN, plural = "ephemeralinfras", export = Exports.COMPUTE_CONTRACTS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Expires", path = ".status.expiresAt")
@Column(name = "Message", path = ".status.message")
public record EphemeralInfra(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, EphemeralInfraWithers {

    public static EphemeralInfra of(Meta metadata, Spec spec) {
        return new EphemeralInfra(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            @MaxLength(1024) @OmitEmpty @Nullable String description,
            @Nullable ObjectRef clusterRef,
            @KeyedBy("name") List<InfraContract> contracts,
            @Nullable JsonNode record,
            @KeyedBy("contract") List<PerContract> secrets,
            @KeyedBy("contract") List<PerContract> nodes,
            @Default("3600") @Range(min = 60) @Nullable Integer ttlSeconds,

            @Default("Complete") @OneOf(End.class) @OmitEmpty @Nullable
            String endWhen)
            implements EphemeralInfraSpecWithers {
        public static final Spec EMPTY = EphemeralInfraSpecWithers.empty();

        public Spec {
            contracts = List.copyOf(contracts);
            record = Copies.ofTree(record);
            secrets = List.copyOf(secrets);
            nodes = List.copyOf(nodes);
        }
    }

    /** What was last observed. */
    public record Status(
            @OneOf(InfraPhase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty long observedGeneration,
            @OmitEmpty @Nullable String message,
            @Nullable JsonNode contracts,
            @Nullable JsonNode record,
            List<Condition> conditions,
            @OmitEmpty @Nullable String expiresAt,
            @OmitEmpty @Nullable String endedAt,
            @OneOf(End.class) @OmitEmpty @Nullable String endReason)
            implements EphemeralInfraStatusWithers {
        public static final Status EMPTY = EphemeralInfraStatusWithers.empty();

        public Status {
            contracts = Copies.ofTree(contracts);
            record = Copies.ofTree(record);
            conditions = List.copyOf(conditions);
        }
    }

    public static final class End {
        public static final String COMPLETE = "Complete";
        public static final String DEADLINE = "Deadline";

        private End() {}
    }
}
