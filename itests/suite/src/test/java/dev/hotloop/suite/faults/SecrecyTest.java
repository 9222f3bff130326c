package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static dev.hotloop.suite.faults.Gadgets.awaitProblem;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.suite.faults.gadgets.Gadget;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.LoggerFactory;

/** Searches the log, the shell's output and what Admin reports, which is all that the status page shows. */
class SecrecyTest {
    private static final String PLAIN = "canary-in-the-secret";
    private static final String ENCODED = Base64.getEncoder().encodeToString(PLAIN.getBytes(StandardCharsets.UTF_8));
    private static final Kind<Secret> SECRET = Kind.of(Secret.class);
    private static final List<String> MISHAPS =
            List.of("refused", "malformed", "misread", "misconverted", "contested", "unanswered");

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().features("base").exports("faults");

    private final StringBuffer said = new StringBuffer();
    private final Logger log = (Logger) LoggerFactory.getLogger("dev.hotloop");
    private final AppenderBase<ILoggingEvent> listener = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            said.append(event.getFormattedMessage()).append(ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
    };

    record Numbers(Map<String, Integer> data) {}

    @BeforeEach
    void listen() {
        listener.start();
        log.addAppender(listener);
        log.setAdditive(false);
        log.setLevel(Level.TRACE);
    }

    @AfterEach
    void stopListening() {
        log.setLevel(null);
        log.setAdditive(true);
        log.detachAppender(listener);
    }

    @Test
    void noFailureShowsTheTokenOrASecretsContent() throws IOException {
        hotloop.install(Gadgets.jar());
        Workspace workspace = hotloop.workspace();
        FaultProxy proxy = hotloop.proxy();
        proxy.inject(call -> call.isWrite() && call.body().contains("unanswered"), new Fault.Cut());
        Host host = hotloop.startHost(proxy);
        host.run(Controller.of(
                Gadgets.definition("clumsy").watches(SECRET, (source, secret) -> List.of()),
                (request, gadget, client) -> {
                    blunder(gadget.name(), client);
                    return Result.done();
                }));
        MISHAPS.forEach(mishap -> workspace.create(Gadget.of(mishap, "")));
        await().untilAsserted(() -> assertThat(host.runs())
                .filteredOn(run -> run.outcome() != Run.Outcome.DONE && run.failuresBefore() > 1)
                .map(run -> run.object().name())
                .containsAll(MISHAPS));
        try (Registration refusing = proxy.inject(call -> true, new Fault.Answer(401))) {
            proxy.cut(Call::isWatch);
            awaitProblem(host, "refuses the credential");
            Admin admin = host.admin();
            said.append(
                    List.of(admin.host(), admin.controllers(), admin.watches(), admin.queue("clumsy"), host.runs()));
            Operator operator = new Operator(host.home());
            for (String format : List.of("table", "json")) {
                for (String listing : List.of("status", "controllers", "watches", "workspaces")) {
                    said.append(operator.tries(listing, "-o", format));
                }
                said.append(operator.runs("queue", "clumsy", "-o", format));
                for (String mishap : MISHAPS) {
                    String why = operator.runs("why", "clumsy", workspace, mishap, "-o", format);
                    assertThat(why).as("its runs").containsIgnoringCase("message");
                    said.append(why);
                }
            }
        }

        String token = Json.parse(Files.readString(proxy.kubeconfig()))
                .at("/users/0/user/token")
                .asString();
        assertThat(said.toString().lines().flatMap(line -> List.of(line.split("Run\\[")).stream()))
                .anyMatch(line -> line.contains("clumsy failed on"))
                .filteredOn(line -> line.contains(token) || line.contains(PLAIN) || line.contains(ENCODED))
                .isEmpty();
    }

    private static void blunder(String mishap, Client client) {
        Untyped secret =
                Untyped.of(SECRET, Meta.named(mishap).withNamespace("default")).with("data", Map.of("key", ENCODED));
        switch (mishap) {
            case "refused" ->
                client.apply(secret.with("type", "kubernetes.io/dockerconfigjson")
                        .with("data", Map.of(".dockerconfigjson", ENCODED)));
            case "malformed" -> client.apply(secret.with("data", PLAIN));
            case "misread" -> {
                client.apply(secret);
                client.get(SECRET.as(Numbers.class), "default", mishap);
            }
            case "misconverted" ->
                SECRET.as(Numbers.class).decode(client.apply(secret).json());
            case "contested" -> {
                client.as("first").apply(secret);
                client.as("second").apply(secret.with("data", Map.of("key", "b3RoZXI=")));
            }
            default -> client.apply(secret);
        }
    }
}
