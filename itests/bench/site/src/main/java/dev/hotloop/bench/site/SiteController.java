package dev.hotloop.bench.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Condition;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.osgi.service.component.annotations.Component;

/** Has a finalizer, two children, a watched Secret and conditions. */
@Component
public class SiteController implements Controller<Site> {
    private final String tag = Objects.requireNonNull(System.getenv("BENCH_TAG"));

    @Override
    public Definition<Site> define() {
        return Definition.of("site", Site.class)
                .finalizer("bench.hotloop.dev/site", (request, site, client) -> Result.done())
                .owns(ConfigMap.class)
                .references(Secret.class, site -> List.of(site.spec().secret()))
                .workers(Integer.parseInt(System.getenv("BENCH_WORKERS")));
    }

    @Override
    public Result reconcile(Request request, Site site, Client client) {
        Site.Spec spec = site.spec();
        Secret secret =
                client.get(Secret.class, request.namespace(), spec.secret()).orElseThrow();
        String revision = new String(Base64.getDecoder().decode(secret.getData().get("revision")), UTF_8);
        client.applyChild(
                site, child(site, "-config", Map.of("value", String.valueOf(spec.value()), "note", spec.note())));
        client.applyChild(site, child(site, "-access", Map.of("revision", revision)));
        List<Condition> conditions = List.of(
                Condition.of("SecretFound", true, "Done", tag).on(site),
                Condition.of("Ready", true, "Done", tag).on(site));
        client.applyStatus(site, new Site.Status(spec.value(), revision, tag, conditions));
        return Result.done();
    }

    private static ConfigMap child(Site site, String suffix, Map<String, String> data) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace(site.metadata().namespace())
                .withName(site.name() + suffix)
                .addToLabels("kind", "child")
                .endMetadata()
                .withData(data)
                .build();
    }
}
