package dev.hotloop.manifests.generator;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.Webhook;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Defaulter;
import dev.hotloop.runtime.DeleteValidator;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Validator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** Finds a project's admission webhooks, which are listed in {@link Webhook#FILE} for {@code install} to register. */
final class WebhookClasses {
    private static final List<Class<?>> APIS = List.of(Defaulter.class, Validator.class, DeleteValidator.class);

    private WebhookClasses() {}

    static List<Webhook> in(List<CompiledClass> classes) {
        Map<String, Webhook> byPath = new TreeMap<>();
        for (CompiledClass compiled : classes) {
            for (Class<?> api : APIS) {
                if (compiled.isConcrete(api)) {
                    ControllerChecks.checkPublished(compiled, classes);
                    Webhook webhook = webhookOf(compiled.type(), api);
                    byPath.merge(webhook.path(), webhook, WebhookClasses::both);
                }
            }
        }
        return List.copyOf(byPath.values());
    }

    private static Webhook webhookOf(Class<?> type, Class<?> api) {
        TypeFactory types = TypeFactory.createDefaultInstance();
        JavaType[] arguments = types.findTypeParameters(types.constructType(type), api);
        if (arguments.length == 0 || !arguments[0].getRawClass().isAnnotationPresent(ApiKind.class)) {
            throw new ManifestException(type.getName() + " must implement " + api.getSimpleName()
                    + "<T> with a record that is marked @ApiKind; no other kind can have a webhook");
        }
        Kind<?> kind = Kind.of(arguments[0].getRawClass());
        return new Webhook(
                api == Defaulter.class,
                kind.group(),
                kind.version(),
                kind.plural(),
                api == DeleteValidator.class ? List.of("DELETE") : List.of("CREATE", "UPDATE"));
    }

    private static Webhook both(Webhook one, Webhook other) {
        List<String> operations = Stream.concat(one.operations().stream(), other.operations().stream())
                .distinct()
                .sorted()
                .toList();
        return new Webhook(one.mutating(), one.group(), one.version(), one.plural(), operations);
    }
}
