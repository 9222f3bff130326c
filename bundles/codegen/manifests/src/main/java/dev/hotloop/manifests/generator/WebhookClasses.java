package dev.hotloop.manifests.generator;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.Webhook;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Defaulter;
import dev.hotloop.runtime.DeleteValidator;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Validator;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** Finds a project's admission webhooks, and lists them in {@link Webhook#FILE} for {@code install} to register. */
final class WebhookClasses {
    private static final List<Class<?>> APIS = List.of(Defaulter.class, Validator.class, DeleteValidator.class);

    private WebhookClasses() {}

    static void declare(List<CompiledClass> classes, Path root) throws IOException {
        Map<String, Webhook> byPath = new TreeMap<>();
        for (CompiledClass compiled : classes) {
            Class<?> type = compiled.type();
            for (Class<?> api : APIS) {
                if (api.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
                    ControllerChecks.checkPublished(compiled, classes);
                    Webhook webhook = webhookOf(type, api);
                    byPath.merge(webhook.path(), webhook, WebhookClasses::both);
                }
            }
        }
        Path file = root.resolve(Webhook.FILE);
        Files.deleteIfExists(file);
        if (!byPath.isEmpty()) {
            Files.createDirectories(file.getParent());
            Files.writeString(
                    file,
                    byPath.values().stream().map(each -> each.line() + "\n").collect(Collectors.joining()));
        }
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
