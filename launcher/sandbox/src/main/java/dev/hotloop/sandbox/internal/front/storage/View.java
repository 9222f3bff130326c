package dev.hotloop.sandbox.internal.front.storage;

import tools.jackson.databind.JsonNode;

/** Which objects a client is shown, judged by their metadata once they are translated. */
@FunctionalInterface
public interface View {
    View ALL = object -> true;

    boolean shows(JsonNode object);

    /** Whether a watch reports an object that it does not show as deleted, because it showed it earlier. */
    default boolean hasLeft(JsonNode object, boolean deleted) {
        return false;
    }
}
