package dev.hotloop.suite.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.AdmissionRequest;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Defaulter;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.DeleteValidator;
import dev.hotloop.runtime.DeniedException;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Validator;
import dev.hotloop.runtime.fabric8.Fabric8;
import dev.hotloop.runtime.internal.osgi.EmbeddedRuntime;
import dev.hotloop.runtime.internal.webhook.WebhookServices;
import dev.hotloop.suite.testkit.crates.Crate;
import dev.hotloop.testkit.FakeHost;
import dev.hotloop.testkit.Workspace;
import dev.hotloop.testkit.internal.FakeServer;
import dev.hotloop.testkit.internal.Kinds;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class AdmissionOnFakeHostTest {
    @RegisterExtension
    final FakeHost host = FakeHost.with().kinds(Crate.class);

    static class Rules implements Defaulter<Crate>, Validator<Crate>, DeleteValidator<Crate> {
        @Override
        public Crate applyDefaults(AdmissionRequest<Crate> request, Crate crate, Client client) {
            return crate.spec().size() == 0 ? crate.sized(3) : crate;
        }

        @Override
        public void validate(AdmissionRequest<Crate> request, Crate crate, Client client) {
            request.warn(request.operation() + " of size " + crate.spec().size() + " in " + request.workspace());
            if (crate.spec().size() > 5
                    && client.get(ConfigMap.class, "default", "permit").isEmpty()) {
                throw new DeniedException("A large crate needs a permit.");
            }
        }

        @Override
        public void validateDelete(AdmissionRequest<Crate> request, Crate crate, Client client) {
            if (crate.spec().size() == 9) {
                throw new DeniedException("It is too heavy.");
            }
        }
    }

    record Using(BiConsumer<Client, Crate> use) implements Validator<Crate> {
        @Override
        public void validate(AdmissionRequest<Crate> request, Crate crate, Client client) {
            use.accept(client, crate);
        }
    }

    @Test
    void aWriteIsDefaultedAndThenValidatedAgainstItsOwnWorkspace(Workspace one, Workspace other) {
        host.webhooks(new Rules());
        other.create(permit());

        Crate small = one.create(Crate.of("crate", 0));
        Crate heavy = other.create(Crate.of("crate", 9));

        assertThat(small.spec()).isEqualTo(new Crate.Spec(3, "wood"));
        assertThatThrownBy(() -> one.edit(small, crate -> crate.sized(6))).hasMessageContaining("needs a permit");
        assertThatThrownBy(() -> other.delete(heavy)).hasMessageContaining("too heavy");
        assertThat(one.delete(small)).isTrue();
        assertThat(host.warnings())
                .containsExactly(
                        "CREATE of size 3 in " + one.path(),
                        "CREATE of size 9 in " + other.path(),
                        "UPDATE of size 6 in " + one.path());
    }

    @Test
    void anObjectThatIsOlderThanARuleStillGetsItsFinalizerAndStatusAndCanBeDeleted(Workspace workspace) {
        Crate old = workspace.create(Crate.of("old", 7));
        host.webhooks(new Rules());

        host.run(Controller.of(
                Definition.of("packer", Crate.class)
                        .finalizer("test.hotloop.dev/unpack", (request, crate, client) -> Result.done()),
                (request, crate, client) -> {
                    client.applyStatus(crate, Crate.noting("packed"));
                    return Result.done();
                }));

        workspace.await(old, live -> {
            assertThat(live.metadata().finalizers()).hasSize(1);
            assertThat(live.status().note()).isEqualTo("packed");
        });
        workspace.delete(old);
        workspace.awaitGone(old);
    }

    @Test
    void theClientReadsOnlyAndStaysInItsWorkspace(Workspace workspace, Workspace other) {
        host.webhooks(new Using((client, crate) -> {
            switch (crate.name()) {
                case "writes" -> client.create(permit());
                case "leaves" -> client.in(other.path()).list(ConfigMap.class);
                default ->
                    Fabric8.of(client)
                            .resources(ConfigMap.class)
                            .inNamespace("default")
                            .list();
            }
        }));

        assertThatThrownBy(() -> workspace.create(Crate.of("writes", 1))).hasMessageContaining("only reads");
        assertThatThrownBy(() -> workspace.create(Crate.of("leaves", 1)))
                .hasMessageContaining("only in the workspace of the request");
        workspace.create(Crate.of("reads", 1));

        assertThat(workspace.list(Crate.class)).extracting(Crate::name).containsExactly("reads");
        assertThat(workspace.list(ConfigMap.class)).isEmpty();
    }

    @Test
    void onPlainKubernetesAnAnnotationNamesNoWorkspace(@TempDir Path home) {
        Kinds kinds = new Kinds();
        kinds.add(Kind.of(Crate.class));
        FakeServer plain = new FakeServer(kinds, Clock.systemUTC(), false);
        List<String> warnings = new ArrayList<>();
        Crate crate = Crate.of("crate", 1);
        try (var runtime = new EmbeddedRuntime(plain, "root", home, Clock.systemUTC(), System::nanoTime)) {
            runtime.register(Rules.class, WebhookServices.webhooksOf(new Rules()));
            plain.admitWith(runtime.webhooks(), warnings::add);
            JsonNode forged =
                    Kind.of(Crate.class).encode(crate.with(crate.metadata().withAnnotation("kcp.io/cluster", "other")));

            plain.request("", "PATCH", plain.pathOf(forged) + "?force=true", forged);
        }

        assertThat(warnings).containsExactly("CREATE of size 1 in default");
    }

    private static ConfigMap permit() {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName("permit")
                .endMetadata()
                .build();
    }
}
