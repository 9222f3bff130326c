package dev.hotloop.manifests.generator;

import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableMap;
import dev.cel.common.CelIssue;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypeProvider;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructType;
import dev.cel.compiler.CelCompilerBuilder;
import dev.hotloop.manifests.ManifestException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Compiles the CEL rules of a schema against the types that the server gives its fields. Only a project that has rules
 * loads this class, and so needs the CEL library.
 */
final class RuleCheck {
    private final Map<String, CelType> objects = new HashMap<>();

    private RuleCheck() {}

    /**
     * @param schema an APIResourceSchema
     * @throws ManifestException for the first rule that does not compile
     */
    static void check(JsonNode schema) {
        for (JsonNode version : schema.at("/spec/versions")) {
            new RuleCheck()
                    .check(version.path("schema"), schema.at("/spec/names/kind").asString(""), true, true);
        }
    }

    private record Types(ImmutableMap<String, CelType> byName) implements CelTypeProvider {
        @Override
        public ImmutableCollection<CelType> types() {
            return byName.values();
        }

        @Override
        public Optional<CelType> findType(String name) {
            return Optional.ofNullable(byName.get(name));
        }
    }

    /**
     * Checks the rules of the field and of all below it, and returns its type.
     *
     * @param hasOld whether the server can tell which old value belongs to a new one
     */
    private CelType check(JsonNode schema, String where, boolean top, boolean hasOld) {
        CelType type = switch (schema.path("type").asString("")) {
            case "boolean" -> SimpleType.BOOL;
            case "integer" -> SimpleType.INT;
            case "number" -> SimpleType.DOUBLE;
            case "string" -> ofString(schema.path("format").asString(""));
            case "array" -> {
                boolean keyed =
                        schema.path("x-kubernetes-list-type").asString("").equals("map");
                yield ListType.create(check(schema.path("items"), where + "[*]", false, hasOld && keyed));
            }
            case "object" ->
                schema.path("additionalProperties").isObject()
                        ? MapType.create(
                                SimpleType.STRING,
                                check(schema.path("additionalProperties"), where + "[*]", false, hasOld))
                        : ofObject(schema, where, top, hasOld);
            default -> SimpleType.DYN;
        };
        schema.path(Rules.KEY).forEach(rule -> compile(rule, type, where, hasOld));
        return type;
    }

    private static CelType ofString(String format) {
        return switch (format) {
            case "date", "date-time" -> SimpleType.TIMESTAMP;
            case "duration" -> SimpleType.DURATION;
            case "byte" -> SimpleType.BYTES;
            default -> SimpleType.STRING;
        };
    }

    private CelType ofObject(JsonNode schema, String where, boolean top, boolean hasOld) {
        Map<String, CelType> fields = new HashMap<>();
        schema.path("properties").forEachEntry((name, field) -> {
            CelType type = check(field, where + "." + name, false, hasOld);
            fields.put(name, type);
            fields.put(Rules.escaped(name), type);
        });
        if (top || schema.path("x-kubernetes-embedded-resource").asBoolean(false)) {
            Map<String, CelType> names = Map.of("name", SimpleType.STRING, "generateName", SimpleType.STRING);
            fields.put("apiVersion", SimpleType.STRING);
            fields.put("kind", SimpleType.STRING);
            if (top || !schema.at("/properties/metadata").has("properties")) {
                fields.put("metadata", object(where + ".metadata", names));
            }
        }
        return object(where, fields);
    }

    /** The name is no identifier, so that a rule cannot name the type by accident. */
    private CelType object(String where, Map<String, CelType> fields) {
        ImmutableMap<String, CelType> all = ImmutableMap.copyOf(fields);
        CelType type = StructType.create("<" + where + ">", all.keySet(), name -> Optional.ofNullable(all.get(name)));
        objects.put(type.name(), type);
        return type;
    }

    private void compile(JsonNode rule, CelType self, String where, boolean hasOld) {
        CelCompilerBuilder compiler = KubernetesCel.compiler()
                .setTypeProvider(new Types(ImmutableMap.copyOf(objects)))
                .setResultType(SimpleType.BOOL)
                .addVar("self", self);
        if (hasOld) {
            compiler.addVar(
                    "oldSelf", rule.path("optionalOldSelf").asBoolean(false) ? OptionalType.create(self) : self);
        }
        String text = rule.path("rule").asString("");
        List<CelIssue> errors = compiler.build().compile(text).getErrors();
        if (!errors.isEmpty()) {
            String said = errors.stream().map(CelIssue::getMessage).distinct().collect(Collectors.joining("; "));
            throw new ManifestException(
                    !hasOld && said.contains("'oldSelf'")
                            ? where
                                    + " is @Immutable or has a rule with oldSelf, but is in a list whose entries have no"
                                    + " key; mark the list @KeyedBy"
                            : where + " has the rule `" + text.replaceAll("\\s+", " ") + "`, which does not compile: "
                                    + said + "; correct the rule");
        }
    }
}
