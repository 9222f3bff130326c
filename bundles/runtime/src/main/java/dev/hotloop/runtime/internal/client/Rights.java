package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.spi.Stage;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * What the clients of one bundle may reach: what its jar declares, and what its controllers watch. All bundles share the
 * host's identity, so the server cannot tell them apart. Thread-safe, and holds nothing of the bundle's class loader.
 */
public final class Rights {
    /** For code that has no jar: what embeds the host, and a test. */
    public static final Rights ALL = new Rights("");

    private static final List<String> EVERY_VERB = List.of("*");

    /** @param export empty for a workspace that is asked directly */
    private record Target(String export, String group, String plural) {}

    private final String bundle;
    private final Set<String> exports = ConcurrentHashMap.newKeySet();
    private final Map<Target, Set<String>> verbs = new ConcurrentHashMap<>();

    public Rights(String bundle) {
        this.bundle = bundle;
    }

    /** Allows the kinds that the export serves, and none of its claims. */
    public void allowExport(String export) {
        if (!export.isEmpty()) {
            exports.add(export);
        }
    }

    /** Allows those verbs on one resource, through the export and directly. */
    public void allow(String export, String group, String plural, Collection<String> allowed) {
        for (String route : List.of(export, "")) {
            verbs.computeIfAbsent(new Target(route, group, plural), target -> ConcurrentHashMap.newKeySet())
                    .addAll(allowed);
        }
    }

    /**
     * Allows what a controller watches, and the claims on the class of its own kind, which may come from another jar.
     *
     * @throws IllegalArgumentException if it watches a built-in kind without a declared claim
     */
    public void admit(Kind<?> own, List<Kind<?>> watched) {
        if (this == ALL) {
            return;
        }
        ApiKind api = own.type().getAnnotation(ApiKind.class);
        if (api != null) {
            for (Claim claim : own.type().getAnnotationsByType(Claim.class)) {
                allow(api.export(), claim.group(), claim.resource(), List.of(claim.verbs()));
            }
        }
        for (Kind<?> kind : watched) {
            if (!ApiResource.of(kind).builtIn()) {
                allowExport(kind.export());
                if (!verbs.containsKey(target(kind.export(), kind))) {
                    allow(kind.export(), kind.group(), kind.plural(), EVERY_VERB);
                }
            } else if (!allows(kind.export(), kind, "watch")) {
                throw new IllegalArgumentException(refusal(kind.export(), kind, "watch"));
            }
        }
    }

    /** @throws ApiException.Forbidden with what to declare */
    void require(String export, Kind<?> kind, String verb) {
        if (this != ALL && !allows(export, kind, verb)) {
            throw new ApiException.Forbidden(refusal(export, kind, verb));
        }
    }

    private boolean allows(String export, Kind<?> kind, String verb) {
        Set<String> declared = verbs.get(target(export, kind));
        if (declared == null) {
            return exports.contains(export) && isServedBy(export, kind);
        }
        // The client sends every update as a patch, and a list shows all that a get does.
        return declared.contains("*")
                || declared.contains(verb)
                || (verb.equals("patch") && declared.contains("update"))
                || (verb.equals("get") && declared.contains("list"));
    }

    /** Goes by the kind's class, since plain Kubernetes serves a kind under any export's name. */
    private static boolean isServedBy(String export, Kind<?> kind) {
        ApiKind api = kind.type().getAnnotation(ApiKind.class);
        return !export.isEmpty()
                && Stage.of(export) == null
                && !ApiResource.of(kind).builtIn()
                && (api == null || api.export().equals(export));
    }

    private String refusal(String export, Kind<?> kind, String verb) {
        String refused = "The bundle " + bundle + " may not " + verb + " " + ApiResource.of(kind)
                + (export.isEmpty() ? " directly" : " through the export " + export)
                + ", because its jar does not declare that. ";
        Set<String> declared = verbs.get(target(export, kind));
        if (declared == null && isServedBy(export, kind)) {
            return refused + "Add @Uses(export = \"" + export + "\") to one of its classes, or watch the kind.";
        }
        String resource = (kind.group().isEmpty() ? "" : "group = \"" + kind.group() + "\", ") + "resource = \""
                + kind.plural() + "\"";
        if (declared != null) {
            Set<String> needed = new TreeSet<>(declared);
            needed.add(verb);
            return refused + "Write verbs = " + needed.stream().collect(Collectors.joining("\", \"", "{\"", "\"}"))
                    + " in its @Claim or @Uses with " + resource + ", and run `hotloop install` and `hotloop bind`.";
        }
        Stage stage = Stage.of(export);
        if (stage != null) {
            return refused + "Add " + stage.declaration() + ", " + resource + ") to one of its classes.";
        }
        String uses = "@Uses(" + (export.isEmpty() ? "" : "export = \"" + export + "\", ") + resource
                + ") to one of its classes.";
        if (export.isEmpty() || !ApiResource.of(kind).builtIn()) {
            return refused + "Name the right export with Kind.in, or add " + uses;
        }
        return refused + "If the export is its own, add @Claim(" + resource
                + ") beside @ApiKind, and run `hotloop install` and `hotloop bind`. To share another jar's claim, add "
                + uses;
    }

    private static Target target(String export, Kind<?> kind) {
        return new Target(export, kind.group(), kind.plural());
    }
}
