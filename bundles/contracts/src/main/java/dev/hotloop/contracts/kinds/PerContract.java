package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Something that belongs to one {@link InfraContract}, and that only other controllers read. */
public record PerContract(
        String contract, @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other) implements PerContractWithers {
    public PerContract {
        other = Copies.ofTrees(other);
    }

    public static PerContract of(String contract) {
        return PerContractWithers.empty().withContract(contract);
    }
}
