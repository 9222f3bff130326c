package dev.hotloop.compose.internal.children;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.ComponentView;
import dev.hotloop.contracts.kinds.ComponentStatus;
import dev.hotloop.contracts.kinds.ComponentStatus.Endpoint;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.Service;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads components of every kind into one shape. */
final class Views {
    private Views() {}

    static ComponentView of(ComponentType type, String workspace, Untyped object) {
        try {
            return new ComponentView(type, workspace, object.metadata(), status(type, object.status()));
        } catch (JacksonException e) {
            throw new ApiException.Invalid("Cannot read the status of " + type.kindName() + "/" + object.name() + " in "
                    + workspace + ": " + e.getOriginalMessage());
        }
    }

    /** Those that may be deleted now: the lowest rank present, less what is terminating already. */
    static List<ComponentView> nextToGo(List<ComponentView> unwanted) {
        int lowest =
                unwanted.stream().mapToInt(view -> view.type().rank()).min().orElse(0);
        return unwanted.stream()
                .filter(view -> view.type().rank() == lowest && !view.metadata().deleting())
                .toList();
    }

    private static ComponentStatus status(ComponentType type, JsonNode status) {
        if (status.isMissingNode() || status.isNull()) {
            return ComponentStatus.EMPTY;
        }
        return switch (type) {
            case SERVICE -> ofService(Json.read(status, Service.Status.class));
            case EXPOSURE -> ofExposure(Json.read(status, Exposure.Status.class));
            default -> Json.read(status, ComponentStatus.class);
        };
    }

    private static ComponentStatus ofService(Service.Status status) {
        List<String> urls = status.endpoints();
        return ComponentStatus.of(status.ready())
                .withPhase(status.phase())
                .withEndpoints(IntStream.range(0, urls.size())
                        .mapToObj(i -> Endpoint.of("endpoint-" + i).withUrl(urls.get(i)))
                        .toList());
    }

    private static ComponentStatus ofExposure(Exposure.Status status) {
        ComponentStatus view = ComponentStatus.of(status.ready()).withPhase(status.phase());
        String url = status.address();
        if (url == null || url.isEmpty()) {
            return view;
        }
        return view.withEndpoint(url)
                .withEndpoints(List.of(Endpoint.of("url").withUrl(url).withAddress(status.endpoint())));
    }
}
