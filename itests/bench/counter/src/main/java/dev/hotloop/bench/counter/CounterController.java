package dev.hotloop.bench.counter;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import java.util.Objects;
import org.osgi.service.component.annotations.Component;

/** Copies the value to the status. A counter named {@code hanging...} blocks its reconcile until it is deleted. */
@Component
public class CounterController implements Controller<Counter> {
    /** A jar with the entry {@code changed} gives every counter another status. */
    private final String tag = Objects.requireNonNull(System.getenv("BENCH_TAG"))
            + (CounterController.class.getResource("/changed") == null ? "" : "-changed");

    @Override
    public Definition<Counter> define() {
        Definition<Counter> definition = Definition.of("counter", Counter.class).plannable();
        int workers = Integer.parseInt(System.getenv("BENCH_WORKERS"));
        return workers == 0 ? definition : definition.workers(workers);
    }

    @Override
    public Result reconcile(Request request, Counter counter, Client client) throws InterruptedException {
        if (counter.name().startsWith("hanging")) {
            while (client.get(Counter.class, counter.name()).isPresent()) {
                Thread.sleep(500);
            }
            return Result.done();
        }
        Counter.Status wanted = new Counter.Status(counter.spec().value(), tag);
        if (!wanted.equals(counter.status())) {
            client.applyStatus(counter, wanted);
        }
        return Result.done();
    }
}
