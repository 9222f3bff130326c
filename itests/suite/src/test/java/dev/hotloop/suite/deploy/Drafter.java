package dev.hotloop.suite.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Target;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.osgi.framework.BundleContext;

/**
 * The controller of {@link PlanTest}. It keeps a ConfigMap and a Secret for each draft, and greets in the status. A version
 * differs from the plain one by its variant.
 */
public class Drafter implements Controller<Draft>, Callable<String> {
    static final String PASSWORD = "correct-horse";

    private final BundleContext context;
    private final Manager manager;
    private final String variant;

    public Drafter(BundleContext context, Map<String, Object> properties) {
        this.context = context;
        manager = context.getService(context.getServiceReference(Manager.class));
        variant = (String) properties.get("variant");
        if (is("meddles")) {
            manager.client((String) properties.get("workspace")).create(Draft.of("on-activation", "nobody"));
            manager.memory().put("who", "meddler");
        }
        if (is("does-not-start")) {
            throw new IllegalStateException("no ink");
        }
    }

    @Override
    public Definition<Draft> define() {
        Definition<Draft> definition = Definition.of("drafter", Draft.class)
                .owns(ConfigMap.class)
                .backoff(Duration.ofHours(1), Duration.ofHours(1))
                .offers(
                        Supplier.class,
                        (target, client) -> () -> manager.memory().getOrDefault("who", variant));
        if (is("meddles")) {
            definition = definition
                    .task("task", () -> trace("task"))
                    .onTakeOver(paths -> trace("take-over"))
                    .onHandOver(paths -> trace("hand-over"));
        }
        if (is("watches-secrets")) {
            definition = definition.owns(Secret.class);
        }
        return is("unwilling") ? definition : definition.plannable();
    }

    @Override
    public Result reconcile(Request request, Draft draft, Client client) throws InterruptedException {
        if (draft.name().equals("broken")) {
            throw new IllegalStateException("the tenant's own fault");
        }
        if (is("hangs")) {
            trace("hang");
            Thread.sleep(Long.MAX_VALUE);
        }
        if (is("meddles")) {
            trace("planning " + request.planning() + " " + manager.planning());
            manager.client(request.workspace()).delete(Draft.of(draft.name(), ""));
            Object answer = context.getService(context.getServiceReference(Handles.class))
                    .open(Supplier.class, new Target(request.workspace(), "Draft", draft.name()))
                    .get();
            trace("answered " + answer);
        }
        ConfigMap child = configMap(draft.name(), is("new-image") || is("much") ? "b" : "a");
        if (is("much") && draft.name().equals("one")) {
            client.delete(child);
            client.applyChild(draft, configMap("renamed", "a"));
        } else if (is("much") && draft.name().equals("two")) {
            throw new IllegalStateException("smudged \033[2J" + draft.spec().who());
        } else if (is("leaks")) {
            String stored = client.get(Secret.class, "default", draft.name())
                    .orElseThrow()
                    .getData()
                    .get("password");
            String plain = new String(Base64.getDecoder().decode(stored), UTF_8);
            client.applyChild(draft, configMap(draft.name(), "db://admin:" + plain));
            client.applyChild(draft, secret(draft.name(), "battery-staple"));
            throw new IllegalStateException("cannot log in with " + plain + ", " + stored + " or battery-staple");
        } else {
            client.applyChild(draft, child);
        }
        client.applyChild(draft, secret(draft.name(), PASSWORD));
        String message = is("counts")
                ? draft.status().message() + "!"
                : "Hello, " + draft.spec().who();
        String nonce = draft.name().equals("restless") ? UUID.randomUUID().toString() : null;
        client.applyStatus(draft, new Draft.Status(message, nonce));
        return Result.done();
    }

    /** A service that another bundle could bind. */
    @Override
    public String call() {
        return variant;
    }

    private boolean is(String name) {
        return variant.equals(name);
    }

    private static ConfigMap configMap(String name, String image) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(name)
                .endMetadata()
                .addToData("image", image)
                .build();
    }

    private static Secret secret(String name, String password) {
        return new SecretBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(name)
                .endMetadata()
                .addToStringData("password", password)
                .build();
    }

    private void trace(String line) {
        try {
            Files.writeString(Path.of(context.getProperty("hotloop.home"), Stamper.TRACE), line + "\n", CREATE, APPEND);
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
