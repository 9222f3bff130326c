package dev.hotloop.manifests;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * What an APIExport serves and claims, in a fixed order, so that equal exports are equal values.
 *
 * @param providerOnly whether {@code hotloop bind} leaves it out for tenants
 */
public record Export(String name, List<Served> resources, List<Claimed> claims, boolean providerOnly) {
    /** The annotation, with the value {@code true}, that stands for {@link #providerOnly}. */
    public static final String PROVIDER_ONLY = "hotloop.dev/provider-only";

    public Export(String name, List<Served> resources, List<Claimed> claims) {
        this(name, resources, claims, false);
    }

    public Export {
        resources = resources.stream().sorted(Comparator.comparing(Served::id)).toList();
        Map<String, Claimed> merged = new TreeMap<>();
        claims.forEach(claim -> merged.merge(claim.id(), claim, Claimed::and));
        claims = List.copyOf(merged.values());
    }

    /** Reads an {@code apis.kcp.io/v1alpha2} APIExport. */
    public static Export of(JsonNode json) {
        return new Export(
                json.at("/metadata/name").asString(""),
                json.at("/spec/resources").valueStream().map(Served::of).toList(),
                json.at("/spec/permissionClaims").valueStream().map(Claimed::of).toList(),
                json.at("/metadata/annotations")
                        .path(PROVIDER_ONLY)
                        .asString("")
                        .strip()
                        .equalsIgnoreCase("true"));
    }

    /** All that either serves or claims. Where both serve a resource, the newer schema counts. */
    public Export and(Export newer) {
        Map<String, Served> all = new TreeMap<>();
        Stream.concat(resources.stream(), newer.resources.stream()).forEach(served -> all.put(served.id(), served));
        return new Export(
                name,
                List.copyOf(all.values()),
                Stream.concat(claims.stream(), newer.claims.stream()).toList(),
                providerOnly || newer.providerOnly);
    }

    /** The name of the schema by which it serves a resource such as {@code widgets.example.com}. */
    public Optional<String> schemaOf(String resource) {
        return resources.stream()
                .filter(served -> served.id().equals(resource))
                .map(Served::schema)
                .findFirst();
    }

    public Optional<Claimed> claimOn(String resource) {
        return claims.stream().filter(claim -> claim.id().equals(resource)).findFirst();
    }

    /** Whether its claims allow all that this one asks for. */
    public boolean covers(Claimed asked) {
        return claims.stream().anyMatch(claim -> claim.covers(asked));
    }

    public ObjectNode json() {
        ObjectNode json = object().put("apiVersion", "apis.kcp.io/v1alpha2").put("kind", "APIExport");
        json.putObject("metadata").put("name", name);
        if (providerOnly) {
            json.withObject("/metadata/annotations").put(PROVIDER_ONLY, "true");
        }
        ObjectNode spec = json.putObject("spec");
        resources.forEach(served -> spec.withArrayProperty("resources").add(served.json()));
        claims.forEach(claim -> spec.withArrayProperty("permissionClaims").add(claim.json()));
        return json;
    }

    private static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    private static String qualified(String plural, String group) {
        return group.isEmpty() ? plural : plural + "." + group;
    }

    /** A resource of the export, and the name of its APIResourceSchema. */
    public record Served(String group, String plural, String schema) {
        static Served of(JsonNode json) {
            return new Served(
                    json.path("group").asString(""),
                    json.path("name").asString(""),
                    json.path("schema").asString(""));
        }

        /** Such as {@code widgets.example.com}. */
        public String id() {
            return qualified(plural, group);
        }

        ObjectNode json() {
            ObjectNode json = object().put("group", group).put("name", plural).put("schema", schema);
            json.putObject("storage").putObject("crd");
            return json;
        }
    }

    /**
     * A resource that the export asks its tenants for.
     *
     * @param identityHash of the export that serves the resource; empty for a built-in one
     */
    public record Claimed(String group, String plural, String identityHash, List<String> verbs) {
        public Claimed {
            verbs = verbs.contains("*") ? List.of("*") : List.copyOf(new TreeSet<>(verbs));
        }

        public static Claimed of(JsonNode json) {
            return new Claimed(
                    json.path("group").asString(""),
                    json.path("resource").asString(""),
                    json.path("identityHash").asString(""),
                    json.path("verbs").valueStream().map(JsonNode::asString).toList());
        }

        public String id() {
            return qualified(plural, group);
        }

        /** Whether this claim allows all that the other asks for. */
        public boolean covers(Claimed other) {
            return id().equals(other.id()) && and(other).equals(this);
        }

        public ObjectNode json() {
            ObjectNode json = object().put("group", group).put("resource", plural);
            if (!identityHash.isEmpty()) {
                json.put("identityHash", identityHash);
            }
            ArrayNode allowed = json.putArray("verbs");
            verbs.forEach(allowed::add);
            return json;
        }

        /** As an APIBinding has it that accepts the claim for all objects. */
        public ObjectNode accepted() {
            ObjectNode json = json().put("state", "Accepted");
            json.putObject("selector").put("matchAll", true);
            return json;
        }

        private Claimed and(Claimed other) {
            return new Claimed(
                    group,
                    plural,
                    identityHash,
                    Stream.concat(verbs.stream(), other.verbs.stream()).toList());
        }
    }
}
