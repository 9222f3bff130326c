package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.schema.MaxLength;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A set of rentals that are deployed together. */
@ApiKind(group = Groups.MAIN, plural = "infras", export = Exports.COMPUTE_CONTRACTS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Message", path = ".status.message")
public record Infra(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, InfraWithers {

    public static Infra of(Meta metadata, Spec spec) {
        return new Infra(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            @MaxLength(1024) @OmitEmpty @Nullable String description,
            @Nullable ObjectRef clusterRef,
            @KeyedBy("name") List<InfraContract> contracts,
            @Nullable JsonNode record,
            @KeyedBy("contract") List<PerContract> secrets,
            @KeyedBy("contract") List<PerContract> nodes)
            implements InfraSpecWithers {
        public static final Spec EMPTY = InfraSpecWithers.empty();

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
            List<Condition> conditions)
            implements InfraStatusWithers {
        public static final Status EMPTY = InfraStatusWithers.empty();

        public Status {
            contracts = Copies.ofTree(contracts);
            record = Copies.ofTree(record);
            conditions = List.copyOf(conditions);
        }
    }
}
