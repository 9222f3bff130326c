package dev.hotloop.suite.runtime.crates;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.fabric8.Fabric8;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Gives fabric8 classes of its own bundle, and never closes the client. */
@Component
public class CrateController implements Controller<Crate> {
    @Group("runtime.test.hotloop.dev")
    @Version("v1alpha1")
    @io.fabric8.kubernetes.model.annotation.Kind("Crate")
    public static class Model extends CustomResource<Crate.Spec, Crate.Status> {}

    @Override
    public Definition<Crate> define() {
        return Definition.of("crates", Crate.class).owns(ConfigMap.class).plannable();
    }

    @Override
    public Result reconcile(Request request, Crate crate, Client client) {
        // Each size has its own child, so that a change of size prunes one.
        Meta child = Meta.named(crate.name() + "-" + crate.spec().size()).withNamespace("default");
        client.applyChildren(crate, List.of(Untyped.of(Kind.of(ConfigMap.class), child)));
        client.event(crate).normal("Packed", "It cannot be recorded");
        KubernetesClient fabric8 = Fabric8.of(client);
        String refusal = refusal(fabric8);
        fabric8.resources(Model.class).withName(crate.name()).editStatus(model -> {
            model.setStatus(new Crate.Status(model.getSpec().size(), refusal));
            return model;
        });
        return Result.done();
    }

    private static String refusal(KubernetesClient fabric8) {
        try {
            return "read " + fabric8.secrets().list().getItems().size();
        } catch (KubernetesClientException e) {
            return e.getCode() + " " + e.getStatus().getMessage();
        }
    }
}
