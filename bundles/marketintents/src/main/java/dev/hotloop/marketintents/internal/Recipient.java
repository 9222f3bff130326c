package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.market.Change;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Result;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * A subscriber as this bundle sees it.
 *
 * @param name for messages
 * @param topics what it subscribes to, within this bundle's scope
 */
record Recipient(String name, Subscription subscription, List<Topic> topics) {
    static Recipient of(String name, Subscription subscription, Predicate<String> scope) {
        List<Topic> topics = Arrays.stream(MarketKind.values())
                .filter(kind -> subscription.observers().containsKey(kind.type()))
                .flatMap(
                        kind -> subscription.workspaces().stream().filter(scope).map(path -> new Topic(kind, path)))
                .toList();
        return new Recipient(name, subscription, topics);
    }

    Result tell(Topic topic, Snapshot snapshot, boolean gone) throws Exception {
        Result result = Objects.requireNonNull(
                        subscription.observers().get(topic.kind().type()))
                .changed(new Change<>(topic.workspace(), snapshot.read(topic.kind()), gone));
        return Objects.requireNonNull(result, "The observer returned null. Return a Result.");
    }

    @Override
    public String toString() {
        return name;
    }
}
