package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Queue;
import dev.hotloop.runtime.Request;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The six controllers as a {@link TopicSource}. */
final class ControllerQueues implements TopicSource {
    private final Manager manager;
    private final Map<MarketKind, Queue> queues = new EnumMap<>(MarketKind.class);

    ControllerQueues(Manager manager) {
        this.manager = manager;
        for (MarketKind kind : MarketKind.values()) {
            queues.put(kind, new Queue());
        }
    }

    Queue of(MarketKind kind) {
        return Objects.requireNonNull(queues.get(kind));
    }

    @Override
    public boolean serves(Topic topic) {
        return manager.serves(topic.kind().controller(), topic.workspace());
    }

    @Override
    public void requeue(Topic topic, String name) {
        of(topic.kind()).add(Request.at(topic.workspace(), name));
    }

    @Override
    public Set<String> list(Topic topic) {
        try {
            return manager.client(topic.workspace()).list(topic.kind().kind().untyped()).stream()
                    .map(Snapshot::uidOf)
                    .collect(Collectors.toSet());
        } catch (ApiException.NotBound | ApiException.NotFound e) {
            return Set.of();
        }
    }
}
