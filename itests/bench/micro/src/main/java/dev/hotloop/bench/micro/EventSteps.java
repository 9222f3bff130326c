package dev.hotloop.bench.micro;

import dev.hotloop.bench.ReplayObjects;
import dev.hotloop.bench.counter.Counter;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.queue.Next;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import tools.jackson.databind.JsonNode;

/** What one event of the benchmark's kind costs at each step. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(value = 1, jvmArgs = "-XX:+UseSerialGC")
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class EventSteps {
    private static final Wake CHANGED = Wake.fresh("changed");

    private final byte[] bytes = ReplayObjects.counter(1, 1, 1, 1).getBytes(StandardCharsets.UTF_8);
    private final Stored stored = Scanner.scan(bytes, "");
    private final Kind<Counter> kind = Kind.of(Counter.class);
    private final WorkQueue<String> queue = new WorkQueue<>(cluster -> "route", System::nanoTime, () -> {});

    public EventSteps() {
        for (int i = 0; i < 100_000; i++) {
            queue.add(new Key("cluster" + i % 1_000, "", "name" + i), CHANGED);
        }
    }

    @Benchmark
    public Stored scan() {
        return Scanner.scan(bytes, "");
    }

    /** What scanning saves. */
    @Benchmark
    public JsonNode parseToTree() {
        return Json.parse(bytes);
    }

    @Benchmark
    public Counter decode() {
        return stored.decode(kind);
    }

    /** With 100,000 keys waiting in 1,000 workspaces. */
    @Benchmark
    public Key takeFinishAndAdd() {
        Key key = Objects.requireNonNull(queue.take("route")).key();
        queue.finish(key, new Next.Rest());
        queue.add(key, CHANGED);
        return key;
    }
}
