package dev.hotloop.manifests.records;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The source file of one kind: its record and, side by side within it, one for each object in its schema.
 *
 * <p>What is read must be written back as it was. So every field is nullable, an empty list differs from none, and
 * times and enums stay strings. What the schema does not give one type is a {@code JsonNode}.
 */
final class RecordSource {
    static final String HEADER = "// Written by `hotloop generate`. Run that again instead of changing this file.\n";

    /** A constructor takes 254 parameters at most. Further fields are kept with the undeclared ones. */
    private static final int MOST_COMPONENTS = 250;

    private static final List<String> IMPORTS = List.of(
            "com.fasterxml.jackson.annotation.JsonAnyGetter",
            "com.fasterxml.jackson.annotation.JsonAnySetter",
            "com.fasterxml.jackson.annotation.JsonIgnoreProperties",
            "com.fasterxml.jackson.annotation.JsonInclude",
            "com.fasterxml.jackson.annotation.JsonProperty",
            "com.fasterxml.jackson.annotation.JsonSetter",
            "com.fasterxml.jackson.annotation.Nulls",
            "dev.hotloop.runtime.ForeignKind",
            "dev.hotloop.runtime.Meta",
            "dev.hotloop.runtime.Resource",
            "java.math.BigDecimal",
            "java.util.List",
            "java.util.Map",
            "org.jspecify.annotations.Nullable",
            "tools.jackson.databind.JsonNode");

    /** @param initial its value in an empty record */
    private record Component(String annotations, String type, String name, String initial, String description) {}

    private final KindVersion kind;
    private final String className;
    /** Some file systems take names that differ only in case for the same. */
    private final Set<String> typeNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    /** By field name and schema, so that what a schema repeats has one record. */
    private final Map<List<Object>, String> records = new HashMap<>();

    private final List<String> nested = new ArrayList<>();

    RecordSource(KindVersion kind) {
        this.kind = kind;
        typeNames.addAll(List.of("Boolean", "Integer", "Long", "String"));
        IMPORTS.forEach(name -> typeNames.add(simpleName(name)));
        String wanted = JavaText.typeName(kind.kind());
        this.className = unique(typeNames, wanted, wanted + "Kind");
    }

    String className() {
        return className;
    }

    /** Call it once. */
    String text(String packageName) {
        List<Component> components = components(className, kind.schema(), true);
        String annotations = """
                @ForeignKind(group = "%s", version = "%s", kind = "%s", plural = "%s", namespaced = %s)
                @JsonIgnoreProperties({"apiVersion", "kind"})
                """.formatted(kind.group(), kind.version(), kind.kind(), kind.plural(), kind.namespaced());
        String factory = """
                /** One with no other field. */
                public static %s of(Meta metadata) {
                    return new %1$s(%s);
                }
                """.formatted(className, initials(components));
        String code =
                record(className, kind.schema(), annotations, components, " implements Resource", factory, nested);
        String imports = IMPORTS.stream()
                .filter(name -> code.contains(simpleName(name)))
                .map(name -> "import " + name + ";\n")
                .collect(joining());
        return HEADER + "package " + packageName + ";\n\n" + imports + "\n" + code;
    }

    private List<Component> components(String owner, JsonNode schema, boolean top) {
        List<Component> components = new ArrayList<>();
        Set<String> names = new TreeSet<>();
        if (top) {
            names.addAll(List.of("metadata", "name"));
            components.add(new Component("", "Meta", "metadata", "metadata", ""));
        }
        boolean open = isOpen(schema);
        // Sorted, so that a constructor's parameters do not depend on which tool saved the schema.
        Map<String, JsonNode> properties = new TreeMap<>();
        schema.path("properties").forEachEntry(properties::put);
        for (Map.Entry<String, JsonNode> property : properties.entrySet()) {
            String wire = property.getKey();
            if (top && Set.of("apiVersion", "kind", "metadata").contains(wire)) {
                continue;
            }
            // To Jackson an empty name means the component's own.
            if (wire.isEmpty() || components.size() == MOST_COMPONENTS) {
                open = true;
                continue;
            }
            String name = JavaText.fieldName(wire);
            name = unique(names, name, name + "_");
            String type = tellsNullFromAbsent(schema, wire) ? "JsonNode" : type(owner, wire, property.getValue());
            String annotations = name.equals(wire) ? "" : "@JsonProperty(" + JavaText.literal(wire) + ") ";
            if (type.endsWith(">")) {
                annotations += "@JsonInclude(JsonInclude.Include.NON_NULL) @JsonSetter(nulls = Nulls.SET) ";
            }
            components.add(
                    new Component(annotations, "@Nullable " + type, name, "null", describe(property.getValue())));
        }
        if (open) {
            // Under its own name, the map would be given a field of that name as a whole.
            components.add(new Component(
                    "@JsonAnyGetter @JsonAnySetter @JsonProperty(\"\\0\") ",
                    "Map<String, JsonNode>",
                    unique(names, "otherFields", "otherFields_"),
                    "Map.of()",
                    "The fields that have no component."));
        }
        return components;
    }

    private String type(String owner, String field, JsonNode schema) {
        if (schema.path("x-kubernetes-int-or-string").asBoolean(false)) {
            return "JsonNode";
        }
        return switch (schema.path("type").asString("")) {
            case "string" -> "String";
            case "boolean" -> "Boolean";
            case "integer" -> schema.path("format").asString("").equals("int32") ? "Integer" : "Long";
            case "number" -> "BigDecimal";
            case "array" -> "List<" + type(owner, field, schema.path("items")) + ">";
            case "object" -> objectType(owner, field, schema);
            default -> "JsonNode";
        };
    }

    private String objectType(String owner, String field, JsonNode schema) {
        if (schema.path("properties").isEmpty()) {
            boolean embedded = schema.path("x-kubernetes-embedded-resource").asBoolean(false);
            return "Map<String, " + (embedded ? "JsonNode" : type(owner, field, schema.path("additionalProperties")))
                    + ">";
        }
        String name = records.get(List.of(field, schema));
        if (name == null) {
            name = unique(typeNames, JavaText.typeName(field), JavaText.typeName(owner + " " + field));
            records.put(List.of(field, schema), name);
            int place = nested.size();
            nested.add("");
            List<Component> components = components(name, schema, false);
            String empty = "public static final %s EMPTY = new %1$s(%s);\n".formatted(name, initials(components));
            nested.set(place, record(name, schema, "", components, "", empty, List.of()));
        }
        return name;
    }

    private static String record(
            String name,
            JsonNode schema,
            String annotations,
            List<Component> components,
            String interfaces,
            String start,
            List<String> types) {
        String comment = JavaText.comment("", schema.path("description").asString(""))
                + components.stream()
                        .filter(component -> !component.description.isBlank())
                        .map(component -> JavaText.comment("@param " + component.name, component.description))
                        .collect(joining());
        String parameters = components.stream()
                .map(component -> "\n        " + component.annotations + component.type + " " + component.name)
                .collect(joining(","));
        String all = components.stream().map(Component::name).collect(joining(", "));
        Stream<String> withers = components.stream()
                .map(component -> "public %s with%s(%s %s) {\n    return new %1$s(%s);\n}\n"
                        .formatted(name, JavaText.capitalized(component.name), component.type, component.name, all));
        String members = Stream.of(Stream.of(start), withers, types.stream())
                .flatMap(each -> each)
                .collect(joining("\n"))
                .replaceAll("(?m)^(?=.)", "    ");
        return (comment.isEmpty() ? "" : "/**\n" + comment + " */\n") + annotations + "public record " + name + "("
                + parameters + ")" + interfaces + " {\n" + members + "}\n";
    }

    private static String initials(List<Component> components) {
        return components.stream().map(Component::initial).collect(joining(", "));
    }

    /** Whether the server keeps a null in that field, and would refuse or default the object without it. */
    private static boolean tellsNullFromAbsent(JsonNode schema, String field) {
        JsonNode property = schema.path("properties").path(field);
        return property.path("nullable").asBoolean(false)
                && (property.has("default")
                        || schema.path("required")
                                .valueStream()
                                .anyMatch(name -> name.asString("").equals(field)));
    }

    /** Whether the server keeps fields that the schema does not declare. */
    private static boolean isOpen(JsonNode schema) {
        return schema.path("x-kubernetes-preserve-unknown-fields").asBoolean(false)
                || schema.path("x-kubernetes-embedded-resource").asBoolean(false)
                || schema.path("additionalProperties").asBoolean(schema.has("additionalProperties"));
    }

    private static String describe(JsonNode schema) {
        return schema.path("description").asString("")
                + (schema.has("enum") ? " One of " + schema.path("enum") + "." : "")
                + (schema.has("default") ? " The default is " + schema.path("default") + "." : "");
    }

    /** Takes the first that is free of the two names, and else the second with a number. */
    private static String unique(Set<String> taken, String wanted, String otherwise) {
        String name = taken.contains(wanted) ? otherwise : wanted;
        for (int number = 2; !taken.add(name); number++) {
            name = otherwise + number;
        }
        return name;
    }

    private static String simpleName(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }
}
