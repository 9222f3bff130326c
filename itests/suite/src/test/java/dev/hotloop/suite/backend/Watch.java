package dev.hotloop.suite.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An open watch, and the events that it has delivered so far. */
final class Watch implements AutoCloseable {
    private final List<JsonNode> events = new CopyOnWriteArrayList<>();
    private final Stream<String> lines;
    private final CompletableFuture<Void> reading;

    Watch(Stream<String> lines) {
        this.lines = lines;
        this.reading = CompletableFuture.runAsync(
                () -> lines.map(JsonMapper.shared()::readTree).forEach(events::add),
                task -> new Thread(task, "watch").start());
    }

    /** The object of the first event that passes the test. */
    JsonNode await(Predicate<JsonNode> test) {
        Contract.eventually(() -> assertThat(events).anyMatch(test));
        return events.stream().filter(test).findFirst().orElseThrow().path("object");
    }

    JsonNode await(String type, String name) {
        return await(event -> event.path("type").asString().matches(type)
                && Contract.text(event, "/object/metadata/name").equals(name));
    }

    List<JsonNode> objects() {
        return events.stream().map(event -> event.path("object")).toList();
    }

    /** Fails if the stream breaks instead of ending. */
    void awaitEnd() {
        assertThat(reading).succeedsWithin(Contract.PATIENCE);
    }

    @Override
    public void close() {
        lines.close();
    }
}
