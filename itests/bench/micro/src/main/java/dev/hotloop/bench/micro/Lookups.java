package dev.hotloop.bench.micro;

import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** A lookup with ten matches among the objects of one workspace, once its index is built. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(value = 1, jvmArgs = "-XX:+UseSerialGC")
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class Lookups {
    private static final int MATCHES = 10;
    private static final Kind<Untyped> KIND =
            new Kind<>("bench.example", "v1", "Database", "databases", true, "bench", Untyped.class);

    @Param({"1000", "100000"})
    public int objects;

    private final Store store = new Store(cluster -> false);
    private final Index<Untyped> bySecret =
            Index.of(KIND, database -> List.of(database.spec().path("secret").asString()));
    private final Selector label = Selector.labels("group=g7");
    private final Selector owner = Selector.controlledBy(database(7).decode(KIND));

    @Setup
    public void fill() {
        store.replace(IntStream.range(0, objects).mapToObj(Lookups::database).toList(), 1);
        if (byFunction().size() != MATCHES
                || byLabel().size() != MATCHES
                || byOwner().size() != MATCHES) {
            throw new IllegalStateException("A lookup did not find its " + MATCHES + " objects.");
        }
    }

    @Benchmark
    public List<Stored> byFunction() {
        return store.list("c", bySecret, "s7", object -> bySecret.valuesOf(object.decode(KIND)));
    }

    @Benchmark
    public List<Stored> byLabel() {
        return store.list("c", label);
    }

    @Benchmark
    public List<Stored> byOwner() {
        return store.list("c", owner);
    }

    private static Stored database(int number) {
        String json = """
                {"metadata": {"namespace": "default", "name": "d%d", "uid": "u%1$d", "resourceVersion": "1",
                  "labels": {"group": "g%d"}, "ownerReferences": [{"apiVersion": "bench.example/v1", "kind": "Database",
                  "name": "d%2$d", "uid": "u%2$d", "controller": true}]}, "spec": {"secret": "s%2$d"}}""";
        return Scanner.scan(json.formatted(number, number / MATCHES).getBytes(StandardCharsets.UTF_8), "c");
    }
}
