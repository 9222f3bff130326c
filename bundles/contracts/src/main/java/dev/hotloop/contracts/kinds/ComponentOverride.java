package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a root's author sets on one of its components.
 *
 * @param suspend Stops the component. A Bidder or Requester only stops trading.
 * @param limits Passed on to the component. Nothing enforces them.
 * @param comms Only for a Bidder or Requester.
 * @param ingress Has no effect.
 * @param settings Fields to merge into the component's spec, under the name of its kind with a small first letter.
 */
public record ComponentOverride(
        @Nullable Boolean suspend,
        @OneOf(RestartPolicy.class) @OmitEmpty @Nullable String restartPolicy,
        @Nullable Limits limits,
        @Nullable Auth serviceAuth,
        @Nullable JsonNode comms,
        @Nullable JsonNode ingress,
        @Nullable JsonNode settings)
        implements ComponentOverrideWithers {
    public static final ComponentOverride EMPTY = ComponentOverrideWithers.empty();

    public ComponentOverride {
        comms = Copies.ofTree(comms);
        ingress = Copies.ofTree(ingress);
        settings = Copies.ofTree(settings);
    }

    public record Auth(
            List<String> audience, @OmitEmpty @Nullable String hostname) implements ComponentOverrideAuthWithers {
        public static final Auth EMPTY = ComponentOverrideAuthWithers.empty();

        public Auth {
            audience = List.copyOf(audience);
        }
    }
}
