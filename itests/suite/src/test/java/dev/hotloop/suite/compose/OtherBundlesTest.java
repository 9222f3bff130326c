package dev.hotloop.suite.compose;

import static dev.hotloop.suite.compose.Shop.PDS;
import static dev.hotloop.suite.compose.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.ComponentView;
import dev.hotloop.contracts.compose.Composer;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.Gateway;
import dev.hotloop.contracts.kinds.Pds;
import dev.hotloop.contracts.kinds.SshGateway;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import dev.hotloop.suite.controllers.Examples;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Compose as other bundles use it, with the code of its page. */
@Tag("slow")
class OtherBundlesTest {
    @RegisterExtension
    static final Hotloop hotloop = Shop.host();

    @TempDir
    Path folder;

    @Test
    void aRecipeAddsARootKindAndIsFoundAgainAfterASwapOfEitherBundle(Host host, Workspace workspace) throws Exception {
        Recipe<?> recipe = (Recipe<?>)
                Examples.instance("GatewayRecipe", Examples.code("compose.md", "class GatewayRecipe"), folder);
        Shop gateway = Shop.of(workspace, Gateway.of(Meta.named("door"), Gateway.Spec.of("dev-local")));

        Registration published = host.register(Recipe.class, recipe);
        gateway.awaitPhase("Ready");
        assertThat(gateway.keys()).containsExactly("GatewayAPI/door");
        assertThat(host.controller("gateway").bundle()).isEqualTo("compose");

        host.redeploy("compose");
        gateway.change("{\"components\": {\"GatewayAPI\": {\"restartPolicy\": \"Never\"}}}");
        gateway.awaitPhase("Ready");
        assertThat(gateway.child("GatewayAPI/door").spec().path("restartPolicy").asString())
                .isEqualTo("Never");

        published.close();
        workspace.delete(gateway.root());
        eventually(() -> assertThat(host.controller("gateway").queued()).isPositive());
        assertThat(gateway.child("GatewayAPI/door").metadata().deleting()).isFalse();

        host.register(Recipe.class, recipe);
        workspace.awaitGone(gateway.root());
        assertThat(gateway.keys()).isEmpty();
    }

    @Test
    void aComposerServesAControllerWithALoopOfItsOwnThroughASwap(Host host, Workspace home, Workspace away)
            throws Exception {
        Shop gateway = Shop.of(home, SshGateway.of(Meta.named("door"), SshGateway.Spec.of("dev-local")));
        Request request = new Request(home.cluster(), home.path(), "", "door");
        List<Desired> components = List.of(Desired.of(ComponentType.PDS, "pds", Map.of("stateDir", "/pds")));
        Object steps = Examples.instance("Steps", """
                public class Steps {
                    public Composer run(Handles handles, Request request, Resource object, List<Desired> components) {
                        %s
                        return composer;
                    }
                }""".formatted(Examples.code("compose.md", "Composer.open")), folder);
        Root root = Root.of(request, gateway.root());
        eventually(() -> assertThat(host.admin().workspaces())
                .extracting(WorkspaceInfo::path)
                .contains(home.path(), away.path()));

        Composer composer = (Composer) steps.getClass()
                .getMethod("run", Handles.class, Request.class, Resource.class, List.class)
                .invoke(steps, host.service(Handles.class), request, gateway.root(), components);
        host.redeploy("compose");
        assertThat(composer.apply(root, "", components.get(0)))
                .as("a restart is no foreign edit")
                .isEmpty();
        assertThat(gateway.child(PDS).spec().has("restartedAt")).isTrue();
        eventually(() -> assertThat(composer.components(root, ""))
                .extracting(ComponentView::key, view -> view.status().restarts())
                .containsExactly(tuple(PDS, 1)));

        assertThatThrownBy(() -> composer.restart(root, away.path(), ComponentType.PDS, "pds"))
                .isInstanceOf(ApiException.NotFound.class);
        assertThat(away.list(Pds.class)).isEmpty();
        composer.apply(root, away.path(), components.get(0));
        assertThat(away.await(Pds.class, "pds").metadata().ownerReferences()).isEmpty();

        host.disable("compose");
        assertThatThrownBy(() -> composer.stopComponents(root, away.path()))
                .isInstanceOf(ApiException.Unavailable.class);
        host.enable("compose");
        assertThat(composer.stopComponents(root, away.path())).isEqualTo(1);
        assertThat(composer.stopComponents(root, away.path())).isZero();
        assertThat(gateway.keys()).containsExactly(PDS);
    }
}
