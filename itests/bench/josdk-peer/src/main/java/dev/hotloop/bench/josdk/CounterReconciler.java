package dev.hotloop.bench.josdk;

import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Duration;
import java.util.Objects;

@ControllerConfiguration
public class CounterReconciler implements Reconciler<Counter> {
    private final String tag = Objects.requireNonNull(System.getenv("BENCH_TAG"));

    public static void main(String[] args) {
        int workers = Integer.parseInt(System.getenv("BENCH_WORKERS"));
        Operator operator = new Operator(settings -> settings.withConcurrentReconciliationThreads(workers));
        operator.register(new CounterReconciler());
        operator.installShutdownHook(Duration.ofSeconds(10));
        operator.start();
    }

    @Override
    public UpdateControl<Counter> reconcile(Counter counter, Context<Counter> context) {
        Counter.Status wanted = new Counter.Status(counter.getSpec().value(), tag);
        if (!wanted.equals(counter.getStatus())) {
            counter.setStatus(wanted);
            // UpdateControl can only patch, and all contenders must use one verb.
            context.resourceOperations().updatePrimaryStatus(counter);
        }
        return UpdateControl.noUpdate();
    }
}
