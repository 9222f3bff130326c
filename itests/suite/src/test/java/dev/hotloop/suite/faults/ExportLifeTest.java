package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.awaitNoProblem;
import static dev.hotloop.suite.faults.Gadgets.awaitProblem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.State;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

@Tag("slow")
class ExportLifeTest {
    private static final String EXPORTS = "/apis/apis.kcp.io/v1alpha2/apiexports";
    private static final Kind<Untyped> PASSING = Gadgets.kindIn("passing").untyped();

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("faults");

    @Test
    void theHostFollowsAnExportThatIsMissingThenUnboundThenDeletedAndMadeAgain() {
        hotloop.install(Gadgets.jar());
        Workspace bystander = hotloop.workspace();
        Host host = hotloop.startHost();
        host.run(Gadgets.echo(Gadgets.definition("bystander")));
        List<String> gone = new CopyOnWriteArrayList<>();
        Definition<Untyped> definition =
                Definition.of("passing", PASSING).gone((request, last, client) -> gone.add(last.name()));
        host.run(Controller.of(definition, (request, gadget, client) -> {
            client.applyStatus(gadget, gadget.spec());
            return Result.done();
        }));
        awaitProblem(host, "The export passing does not exist", "hotloop install");

        hotloop.install(Gadgets.jar(PASSING, null));
        awaitNoProblem(host);
        assertThat(host.controller("passing").state()).isEqualTo(State.RUNNING);
        assertThat(host.admin().watches()).noneMatch(watch -> watch.export().equals("passing"));

        Workspace tenant = hotloop.workspace();
        served(tenant, "before");

        ObjectNode export = (ObjectNode) hotloop.provider().request("GET", EXPORTS + "/passing", null);
        hotloop.provider().request("DELETE", EXPORTS + "/passing", null);
        awaitProblem(host, "The export passing does not exist");
        Gadgets.served(bystander, "meanwhile");

        export.without("status").withObjectProperty("metadata").retain("name", "labels");
        hotloop.provider().request("POST", EXPORTS, export);
        served(tenant, "after");
        awaitNoProblem(host);
        assertThat(gone).isEmpty();
    }

    private static void served(Workspace tenant, String name) {
        Untyped gadget = Untyped.of(PASSING, Meta.named(name)).with("spec", Map.of("text", name));
        Gadgets.await().ignoreExceptions().until(() -> tenant.apply(gadget), made -> true);
        tenant.await(gadget, now -> assertThat(now.status()).isEqualTo(now.spec()));
    }
}
