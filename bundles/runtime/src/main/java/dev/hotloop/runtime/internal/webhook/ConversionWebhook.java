package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.conversion.Conversions;
import dev.hotloop.runtime.internal.support.Recent;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers the ConversionReviews of one kind. One without objects asks whether the jar has the version. */
public final class ConversionWebhook implements Webhook {
    private static final Logger LOG = LoggerFactory.getLogger(ConversionWebhook.class);
    private static final int REMEMBERED = 1000;

    private final Conversions conversions;
    /** The server converts an object at each read, and a line for each would flood the log. */
    private final Recent<String, Boolean> logged = new Recent<>(() -> REMEMBERED);

    public ConversionWebhook(Conversions conversions) {
        this.conversions = conversions;
    }

    @Override
    public String path() {
        return "/convert/" + conversions.kind().group() + "/"
                + conversions.kind().plural();
    }

    @Override
    public void answer(Review review) throws InterruptedException {
        String wanted = review.request().path("desiredAPIVersion").asString("");
        if (!conversions.has(wanted)) {
            throw new ApiException.Invalid("The jar that runs cannot convert " + conversions.kind() + " to " + wanted
                    + ". Deploy one that has that version.");
        }
        ArrayNode results = review.response().putArray("convertedObjects");
        for (JsonNode object : review.request().path("objects")) {
            if (Thread.interrupted()) {
                throw new InterruptedException("The review is late.");
            }
            ObjectNode result = convert(object.asObject(), wanted);
            JsonNode failure = result.at("/metadata/annotations").path(Conversions.UNCONVERTED);
            if (failure.isString()) {
                logOnce(Conversions.describe(object), failure.asString());
            }
            results.add(result);
        }
    }

    private ObjectNode convert(ObjectNode object, String wanted) {
        JsonNode metadata = object.path("metadata");
        if (metadata.has("uid") && !metadata.has("resourceVersion")) {
            // It is on its way to or from storage, and so is whole.
            return conversions.convert(object, wanted);
        }
        try {
            return conversions.convertPart(object, wanted);
        } catch (ApiException.Invalid e) {
            List<String> managedIn = metadata.path("managedFields").findValuesAsString("apiVersion");
            if (managedIn.isEmpty() || managedIn.contains(wanted)) {
                throw e;
            }
            // No manager has that version, so this is for an admission webhook. Refusing would block the object's
            // repair.
            return conversions.convert(object, wanted);
        }
    }

    private void logOnce(String object, String failure) {
        if (logged.get(object) == null) {
            logged.put(object, true);
            LOG.warn("{} is shown without its content. {}", object, failure);
        }
    }
}
