package dev.hotloop.manifests.generator;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.SchemaLabel;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes the APIResourceSchema of a kind. */
final class Schemas {
    private static final String LABEL = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";

    private Schemas() {}

    /** kcp never lets a schema change, so its name holds a hash of its content. */
    static ObjectNode of(Versions versions, Descriptions descriptions) {
        versions.all().forEach(Schemas::check);
        Kind<?> stored = versions.stored();
        boolean several = versions.all().size() > 1;
        ObjectNode spec = spec(stored);
        List<String> enums = new ArrayList<>();
        for (Kind<?> kind : versions.all()) {
            OpenApi fields = new OpenApi(descriptions);
            spec.withArrayProperty("versions").add(version(kind, kind.equals(stored), fields.of(kind.type())));
            fields.enums().forEach(path -> enums.add(several ? kind.version() + ":" + path : path));
        }
        if (several) {
            // The installer adds the webhook's address.
            spec.putObject("conversion").put("strategy", versions.conversions().isEmpty() ? "None" : "Webhook");
        }
        ObjectNode schema =
                Json.object().put("apiVersion", "apis.kcp.io/v1alpha1").put("kind", "APIResourceSchema");
        ObjectNode metadata = schema.putObject("metadata")
                .put("name", stored.version() + "-" + hash(spec) + "." + Versions.resourceOf(stored));
        for (Kind<?> kind : versions.all()) {
            for (SchemaLabel label : kind.type().getAnnotationsByType(SchemaLabel.class)) {
                metadata.withObjectProperty("labels").put(label.key(), label.value());
            }
        }
        if (!enums.isEmpty()) {
            // A host needs this to tell whether the jar can read a wider enum.
            metadata.putObject("annotations").put("hotloop.dev/enums", String.join(" ", enums));
        }
        return schema.set("spec", spec);
    }

    private static ObjectNode spec(Kind<?> kind) {
        ObjectNode spec = Json.object().put("group", kind.group());
        spec.putObject("names")
                .put("kind", kind.name())
                .put("listKind", kind.name() + "List")
                .put("plural", kind.plural())
                .put("singular", kind.name().toLowerCase(Locale.ROOT));
        ApiKind api = kind.type().getAnnotation(ApiKind.class);
        if (api != null) {
            addNames(kind, spec, "shortNames", api.shortNames());
            addNames(kind, spec, "categories", api.categories());
        }
        return spec.put("scope", kind.namespaced() ? "Namespaced" : "Cluster");
    }

    private static ObjectNode version(Kind<?> kind, boolean stored, ObjectNode openApi) {
        ObjectNode version = Json.object()
                .put("name", kind.version())
                .put("served", Versions.isServed(kind))
                .put("storage", stored);
        ApiKind api = kind.type().getAnnotation(ApiKind.class);
        if (api != null && !api.deprecated().isEmpty()) {
            version.put("deprecated", true).put("deprecationWarning", api.deprecated());
        }
        if (openApi.path("properties").has("status")) {
            version.putObject("subresources").putObject("status");
        }
        ArrayNode columns = version.putArray("additionalPrinterColumns");
        for (Column column : kind.type().getAnnotationsByType(Column.class)) {
            ObjectNode json = column(columns, column.name(), columnType(kind, openApi, column), column.path());
            if (column.wide()) {
                json.put("priority", 1);
            }
        }
        column(columns, "Age", "date", ".metadata.creationTimestamp");
        return version.set("schema", openApi);
    }

    private static void addNames(Kind<?> kind, ObjectNode spec, String key, String[] names) {
        for (String name : names) {
            checkName(kind, key, name, "(?=[a-z])" + LABEL, "a lower-case word");
            spec.withObjectProperty("names").withArrayProperty(key).add(name);
        }
    }

    private static ObjectNode column(ArrayNode columns, String name, String type, String path) {
        return columns.addObject().put("name", name).put("type", type).put("jsonPath", path);
    }

    private static String columnType(Kind<?> kind, JsonNode openApi, Column column) {
        if (column.path().startsWith(".metadata.")) {
            return column.path().equals(".metadata.generation") ? "integer" : "string";
        }
        JsonNode at = openApi;
        // Subscripts and filters pick entries of a list, and do not change the type.
        String[] steps = column.path().replaceAll("\\[[^]]*]", "").split("(?<!\\\\)\\.", -1);
        for (String step : Arrays.asList(steps).subList(1, steps.length)) {
            at = at.has("items") ? at.path("items") : at;
            if (at.path("properties").has(step)) {
                at = at.path("properties").path(step);
            } else if (at.has(OpenApi.KEEPS_UNKNOWN)) {
                return "string";
            } else {
                at = at.path("additionalProperties");
            }
        }
        if (at.isMissingNode() || !column.path().startsWith(".")) {
            throw new ManifestException("the column " + column.name() + " of " + kind.name() + " shows " + column.path()
                    + ", which is not a field; give a path like .status.phase");
        }
        if (at.path("format").asString("").equals("date-time")) {
            return "date";
        }
        String type = at.path("type").asString("");
        return type.matches("integer|number|boolean") ? type : "string";
    }

    private static void check(Kind<?> kind) {
        Class<?> type = kind.type();
        if (!type.isRecord()
                || Arrays.stream(type.getRecordComponents())
                        .noneMatch(part -> part.getName().equals("metadata") && part.getType() == Meta.class)) {
            throw new ManifestException(
                    type.getName() + " has @ApiKind; make it a record with the component `Meta metadata`");
        }
        checkName(kind, "group", kind.group(), LABEL + "(\\." + LABEL + ")+", "a domain like example.com");
        checkName(kind, "version", kind.version(), "(?=[a-z])" + LABEL, "one like v1alpha1");
        checkName(kind, "kind", kind.name(), "[A-Z][A-Za-z0-9]*", "a capitalised word like Widget");
        checkName(kind, "plural", kind.plural(), "(?=[a-z])" + LABEL, "a lower-case word like widgets");
        checkName(kind, "export", kind.export(), LABEL + "(\\." + LABEL + ")*", "a lower-case name like widgets");
    }

    private static void checkName(Kind<?> kind, String what, String value, String pattern, String example) {
        if (!value.matches(pattern)) {
            throw new ManifestException("@ApiKind of " + kind.type().getSimpleName() + " has the " + what + " '" + value
                    + "', which the server would refuse; use " + example);
        }
    }

    private static String hash(ObjectNode spec) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Json.bytes(spec)), 0, 5);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
