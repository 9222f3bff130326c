package dev.hotloop.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.manifests.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class FieldOwnersTest {
    private static final ObjectNode SPEC = yaml("""
            group: g
            conversion: {strategy: Webhook}
            versions:
            - name: old
              schema:
                properties:
                  spec: {type: object, properties: {zone: {type: string}, size: {type: string}, copies: {type: integer}}}
            - name: new
              schema:
                properties:
                  spec:
                    type: object
                    properties:
                      zone: {type: string}
                      size: {type: object, properties: {gib: {type: integer}}}
                      replicas: {type: integer}
                      ports:
                        type: array
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [name]
                        items: {type: object, properties: {name: {type: string}}}
            """);
    /** As a converter would have it. */
    private static final Map<String, String> SOURCES =
            Map.of("/spec/size/gib", "f:size", "/spec/replicas", "f:copies", "/spec/ports/0/name", "f:copies");

    private final FieldOwners owners = new FieldOwners(SPEC, SPEC.at("/versions/1"));
    private final List<JsonNode> dryRuns = new ArrayList<>();

    @Test
    void eachMovedFieldGoesToItsOwnOwnerAndEqualObjectsAreAskedAboutOnce() throws Exception {
        ObjectNode disk = disk(
                "{zone: a, size: {gib: 5}, replicas: 2}",
                entry("alice", "Apply", "old", "{f:metadata: {f:labels: {f:a: {}}}, f:spec: {f:zone: {}, f:size: {}}}"),
                entry("scaler", "Update", "old", "{f:spec: {f:copies: {}}}"));

        for (int i = 0; i < 2; i++) {
            assertThat(owners.restated(disk, server(disk)))
                    .containsExactly(
                            entry(
                                    "alice",
                                    "Apply",
                                    "new",
                                    "{f:metadata: {f:labels: {f:a: {}}}, f:spec: {f:zone: {}, f:size: {f:gib: {}}}}"),
                            entry("scaler", "Update", "new", "{f:spec: {f:replicas: {}}}"));
        }
        assertThat(dryRuns).hasSize(2);
    }

    @Test
    void aManagersUpdatesInTwoVersionsBecomeOneEntryAndAListsEntryGoesWithItsKey() throws Exception {
        ObjectNode disk = disk(
                "{zone: a, ports: [{name: web}]}",
                entry("bob", "Update", "old", "{f:spec: {.: {}, f:copies: {}}}"),
                entry("bob", "Update", "new", "{f:spec: {f:zone: {}}}"));

        assertThat(owners.restated(disk, server(disk)))
                .containsExactly(entry(
                        "bob",
                        "Update",
                        "new",
                        "{f:spec: {.: {}, f:zone: {}, f:ports: {'k:{\"name\":\"web\"}': {.: {}, f:name: {}}}}}"));
    }

    @Test
    void aFieldThatCannotBeChangedGoesToThoseWhoseFieldsMovedUnlessItHasAnOwner() throws Exception {
        JsonNode carol = entry("carol", "Apply", "new", "{f:spec: {f:replicas: {}}}");
        ObjectNode disk = disk(
                "{zone: a, size: {gib: 5}, replicas: 2}",
                entry("alice", "Apply", "old", "{f:spec: {f:size: {}}}"),
                entry("bob", "Apply", "old", "{f:spec: {f:zone: {}}}"),
                carol);

        assertThat(owners.restated(disk, (changed, status) -> new Reply(422, yaml("{message: immutable}"))))
                .containsExactly(
                        entry("alice", "Apply", "new", "{f:spec: {f:size: {f:gib: {}}}}"),
                        entry("bob", "Apply", "new", "{f:spec: {f:zone: {}}}"),
                        carol);
    }

    @Test
    void nothingIsGuessedWhileTheServerCannotConvert() {
        ObjectNode disk = disk("{size: {gib: 5}}", entry("alice", "Apply", "old", "{f:spec: {f:size: {}}}"));

        assertThatThrownBy(() -> owners.restated(disk, (changed, status) -> new Reply(200, disk("{}"))))
                .hasMessage("the conversion webhook does not answer");
    }

    private FieldOwners.DryRun server(ObjectNode stored) {
        return (changed, status) -> {
            dryRuns.add(changed);
            SOURCES.forEach((field, source) -> {
                if (!changed.at(field).equals(stored.at(field))) {
                    changed.at("/metadata/managedFields")
                            .forEach(entry ->
                                    entry.withObject("/fieldsV1/f:spec").remove(source));
                }
            });
            return new Reply(200, changed);
        };
    }

    private static ObjectNode disk(String spec, JsonNode... entries) {
        ObjectNode disk = yaml("{apiVersion: g/new, spec: " + spec + "}");
        disk.withArray("/metadata/managedFields").addAll(List.of(entries));
        return disk;
    }

    private static JsonNode entry(String manager, String operation, String version, String fields) {
        return yaml("{manager: %s, operation: %s, apiVersion: g/%s, fieldsV1: %s}"
                .formatted(manager, operation, version, fields.replaceAll("(f:\\w+):", "'$1':")));
    }

    private static ObjectNode yaml(String text) {
        return Yaml.read(text, "the test").get(0);
    }
}
