package dev.hotloop.suite.authors.teams;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.schema.Uses;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** An initializer in a jar that has no kind. The test's own controllers need the rights of the last two annotations. */
@Component
@Uses(initializing = "team", resource = "configmaps")
@Uses(initializing = "gated")
@Uses(terminating = "gated")
public class TeamSetup implements Controller<Untyped> {
    public static final Kind<Untyped> MAPS = new Kind<>("", "v1", "ConfigMap", "configmaps", true, "", Untyped.class);

    @Override
    public Definition<Untyped> define() {
        return Definition.initializer("team-setup", "team").plannable();
    }

    @Override
    public Result reconcile(Request request, Untyped logicalCluster, Client client) {
        String secrets = "allowed";
        try {
            client.list(new Kind<>("", "v1", "Secret", "secrets", true, "", Untyped.class));
        } catch (ApiException.Forbidden e) {
            secrets = e.getMessage();
        }
        client.apply(Untyped.of(MAPS, Meta.named("welcome").withNamespace("default"))
                .with("data", Map.of("workspace", request.workspace(), "secrets", secrets)));
        return Result.done();
    }
}
