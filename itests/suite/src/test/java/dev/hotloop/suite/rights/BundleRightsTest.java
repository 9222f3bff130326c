package dev.hotloop.suite.rights;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.Vault;
import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.suite.rights.borrower.Loan;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.suite.writes.gizmos.Gizmo;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;

/** What the jar of {@link Loan} reaches in a workspace that has given another export its Secrets and ConfigMaps. */
@Tag("slow")
class BundleRightsTest {
    private static final Kind<Secret> SECRETS = Kind.of(Secret.class).in("gizmos");
    private static final Kind<Untyped> MAPS =
            Kind.of(ConfigMap.class).in("gizmos").untyped();

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with().exports("marketidentities");

    private static Path jar;
    private static Manager borrower;

    @BeforeAll
    static void startTheBorrower(@TempDir Path folder) throws Exception {
        jar = GadgetJars.build(folder, "test.borrower", Loan.class);
        hotloop.install(jar, GadgetJars.build(folder, "test.gizmos", Gizmo.class));
        Bundle bundle = hotloop.host().context().installBundle(jar.toUri().toString());
        bundle.start();
        var context = bundle.getBundleContext();
        borrower = context.getService(context.getServiceReference(Manager.class));
    }

    @Test
    void itsClientReachesWhatItDeclaresAndIsToldWhatToDeclareForTheRest(Host host, Workspace workspace) {
        Client client = borrower.client(workspace.path());
        eventually(() -> assertThat(host.manager().client(workspace.path()).list(SECRETS, Map.of()))
                .isNotNull());
        Untyped map = Untyped.of(MAPS, Meta.named("lent").withNamespace("default"));

        eventually(() -> assertThat(client.list(Loan.class)).isEmpty());
        eventually(() -> assertThat(client.list(MarketIdentity.class)).isEmpty());
        eventually(() -> client.apply(map));

        assertRefused(() -> client.list(SECRETS, Map.of()), "@Uses(export = \"gizmos\", resource = \"secrets\")");
        assertRefused(() -> client.live().dryRun().as("other").get(SECRETS, "default", "any"), "may not get secrets");
        assertRefused(() -> client.list(Secret.class), "@Uses(resource = \"secrets\")");
        assertRefused(() -> client.list(Vault.class), "@Uses(export = \"hostprocesses\")");
        assertRefused(() -> client.apply(map.with("data", Map.of("a", "b"))), "may not patch configmaps");
        assertRefused(() -> client.delete(map), "verbs = {\"create\", \"delete\", \"list\"}");
    }

    @Test
    void itsControllersGetNoClaimByNamingAnExport(Workspace workspace) throws Exception {
        var loans = Definition.of("loans", Loan.class).inWorkspaces(workspace.path()::equals);
        assertThatThrownBy(() -> borrower.register(new Reader(loans.owns(SECRETS), new CompletableFuture<>())))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("may not watch secrets through the export gizmos");

        Reader reader = new Reader(loans, new CompletableFuture<>());
        var registration = borrower.register(reader);
        try {
            workspace.create(new Loan(Meta.named("first"), new Loan.Spec(1)));
            assertThat(reader.outcome().get(1, TimeUnit.MINUTES)).contains("borrower may not list secrets");
        } finally {
            registration.close();
        }
    }

    @Test
    void installReadsTheSameDeclarations() {
        var declaration = Manifests.in(List.of(jar)).declarations().get(0);

        assertThat(declaration.jar()).isEqualTo("test.borrower");
        assertThat(declaration.uses())
                .containsExactlyInAnyOrder(
                        new Export("marketidentities", List.of(), List.of()),
                        new Export(
                                "gizmos",
                                List.of(),
                                List.of(new Export.Claimed("", "configmaps", "", List.of("list", "create")))));
    }

    private static void assertRefused(Runnable call, String remedy) {
        assertThatThrownBy(call::run).isInstanceOf(ApiException.Forbidden.class).hasMessageContaining(remedy);
    }

    private record Reader(Definition<Loan> define, CompletableFuture<String> outcome) implements Controller<Loan> {
        @Override
        public Result reconcile(Request request, Loan loan, Client client) {
            try {
                outcome.complete("listed " + client.list(SECRETS, Map.of()).size());
            } catch (ApiException.Forbidden e) {
                outcome.complete(e.getMessage());
            }
            return Result.done();
        }
    }
}
