package dev.hotloop.suite.runtime.gadgets;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Copies a gadget's size to its status, under its bundle's name. Each piece of work goes through the test's witness,
 * whose type is the JDK's, so that test and bundle share no class.
 */
@Component
public class GadgetController implements Controller<Gadget> {
    private final String name;
    private final String instance = UUID.randomUUID().toString();
    private final BiConsumer<List<String>, Runnable> witness;

    @Activate
    public GadgetController(BundleContext context, @Reference BiConsumer<List<String>, Runnable> witness) {
        this.name = context.getBundle().getSymbolicName();
        this.witness = witness;
    }

    @Override
    public Definition<Gadget> define() {
        return Definition.of(name, Gadget.class)
                .workers(4)
                .watches(ConfigMap.class, (source, map) -> List.of())
                .task("idle", () -> new CountDownLatch(1).await())
                .gone((request, last, client) -> witness("gone", request, last, () -> {}));
    }

    @Override
    public Result reconcile(Request request, Gadget gadget, Client client) {
        Gadget.Status status = new Gadget.Status(Map.of(name, gadget.spec().size()));
        witness("reconcile", request, gadget, () -> client.applyStatus(gadget, status));
        return Result.done();
    }

    private void witness(String call, Request request, Gadget gadget, Runnable work) {
        String size = String.valueOf(gadget.spec().size());
        witness.accept(List.of(name, instance, call, request.workspace(), gadget.name(), size), work);
    }
}
