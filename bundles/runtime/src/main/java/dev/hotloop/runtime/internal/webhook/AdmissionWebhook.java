package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.AdmissionRequest.Operation;
import dev.hotloop.runtime.Defaulter;
import dev.hotloop.runtime.DeleteValidator;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Validator;
import dev.hotloop.runtime.internal.merge.Edit;
import dev.hotloop.runtime.internal.merge.Schema;
import java.util.Objects;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.type.TypeFactory;

/**
 * Calls an author's validator or defaulter.
 *
 * @param deletes whether it is asked about deletes, and not about creates and updates
 */
public record AdmissionWebhook<T>(String path, Kind<T> kind, boolean deletes, Step<T> step) implements Webhook {
    interface Step<T> {
        void run(Admission<T> request, Review review) throws Exception;
    }

    static <T> Webhook validating(Validator<T> validator) {
        Kind<T> kind = kindOf(validator, Validator.class);
        return new AdmissionWebhook<>(
                path("validate", kind),
                kind,
                false,
                (request, review) -> validator.validate(request, request.object(), review.client()));
    }

    static <T> Webhook validatingDeletes(DeleteValidator<T> validator) {
        Kind<T> kind = kindOf(validator, DeleteValidator.class);
        return new AdmissionWebhook<>(
                path("validate", kind),
                kind,
                true,
                (request, review) -> validator.validateDelete(request, request.object(), review.client()));
    }

    static <T> Webhook defaulting(Defaulter<T> defaulter) {
        Kind<T> kind = kindOf(defaulter, Defaulter.class);
        return new AdmissionWebhook<>(path("default", kind), kind, false, (request, review) -> {
            T object = request.object();
            // Encoded first, since the defaulter may change a list of the object in place.
            JsonNode before = kind.encode(object);
            T defaulted = Objects.requireNonNull(
                    defaulter.applyDefaults(request, object, review.client()), "applyDefaults returned null");
            review.object = Edit.carryOver(Schema.UNTYPED, review.object, before, kind.encode(defaulted));
        });
    }

    @Override
    public String export() {
        return kind.export();
    }

    @Override
    public void answer(Review review) throws Exception {
        Admission<T> request = new Admission<>(kind, review);
        if (deletes == (request.operation() == Operation.DELETE)) {
            step.run(request, review);
        }
    }

    private static String path(String verb, Kind<?> kind) {
        return String.join("/", "", verb, kind.group(), kind.version(), kind.plural());
    }

    @SuppressWarnings("unchecked") // The class is the service's own type argument.
    private static <T> Kind<T> kindOf(Object service, Class<?> api) {
        // A factory keeps the classes that it has seen, so this one is not shared.
        TypeFactory types = TypeFactory.createDefaultInstance();
        JavaType[] arguments = types.findTypeParameters(types.constructType(service.getClass()), api);
        if (arguments.length == 0 || arguments[0].isJavaLangObject()) {
            throw new IllegalArgumentException(service.getClass().getName() + " does not name its kind. Write a class"
                    + " that implements " + api.getSimpleName() + "<YourKind>.");
        }
        Kind<T> kind = Kind.of((Class<T>) arguments[0].getRawClass());
        if (kind.export().isEmpty()) {
            throw new IllegalArgumentException(service.getClass().getName() + " is for " + kind
                    + ", which no export serves. Only an @ApiKind can have a webhook.");
        }
        return kind;
    }
}
