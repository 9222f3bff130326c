package dev.hotloop.contracts.kinds;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What the spec of every root has. A key of {@code components} is {@code <Kind>} or {@code <Kind>/<name>}. */
public interface RootSpec {
    String profile();

    boolean suspend();

    Map<String, ComponentOverride> components();

    @Nullable
    JsonNode comms();

    @Nullable
    JsonNode ingress();
}
