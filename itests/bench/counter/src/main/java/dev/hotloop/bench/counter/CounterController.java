package dev.hotloop.bench.counter;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import java.util.Objects;
import org.osgi.service.component.annotations.Component;

@Component
public class CounterController implements Controller<Counter> {
    private final String tag = Objects.requireNonNull(System.getenv("BENCH_TAG"));

    @Override
    public Definition<Counter> define() {
        return Definition.of("counter", Counter.class).workers(Integer.parseInt(System.getenv("BENCH_WORKERS")));
    }

    @Override
    public Result reconcile(Request request, Counter counter, Client client) {
        Counter.Status wanted = new Counter.Status(counter.spec().value(), tag);
        if (!wanted.equals(counter.status())) {
            client.applyStatus(counter, wanted);
        }
        return Result.done();
    }
}
