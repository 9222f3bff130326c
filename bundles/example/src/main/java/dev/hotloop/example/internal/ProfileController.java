package dev.hotloop.example.internal;

import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.List;
import org.osgi.service.component.annotations.Component;

@Component
public class ProfileController implements Controller<Profile> {
    @Override
    public Definition<Profile> define() {
        return Definition.of("profile", Profile.class)
                .plannable()
                .owns(ConfigMap.class)
                .watchesIn("marketidentities", MarketIdentity.class, (source, identity) -> List.of(source.all()));
    }

    @Override
    public Result reconcile(Request request, Profile profile, Client client) {
        String did = client.get(MarketIdentity.class, profile.spec().identity())
                .map(identity -> identity.statusOrEmpty().did())
                .orElse("");
        ConfigMap published = new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(profile.name())
                .endMetadata()
                .addToData("did", did)
                .build();
        client.applyChild(profile, published);
        client.applyStatus(profile, new Profile.Status(did));
        return did.isEmpty() ? Result.waiting(profile.spec().identity() + " has no DID yet") : Result.done();
    }
}
