package dev.hotloop.runtime.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class ReadabilityTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            properties: {} | properties: {a: {type: string}}, required: [a] |
            properties: {a: {type: string}} | properties: {} |
            properties: {a: {type: number}} | properties: {a: {type: integer}} |
            properties: {a: {type: integer, maximum: 3}} | properties: {a: {type: integer, maximum: 9}} |
            properties: {a: {type: string, enum: [x]}} | properties: {a: {type: string, enum: [x, z]}} |
            properties: {phase: {type: string, enum: [x, z]}} | properties: {phase: {type: string, enum: [x]}} |
            properties: {a: {type: string}}, required: [a] | properties: {a: {type: string, default: x}} |
            properties: {a: {type: boolean}}, required: [a] | properties: {a: {type: boolean}} |
            properties: {a: {type: integer}} | properties: {a: {type: string}} | spec.a is integer in the jar, and string on the server
            properties: {a: {type: array, items: {type: boolean}}} | properties: {a: {type: array, items: {type: object}}} | spec.a[*] is boolean in the jar, and object on the server
            properties: {a: {type: string}}, required: [a] | properties: {} | spec.a is required in the jar, and absent on the server
            properties: {phase: {type: string, enum: [x]}} | properties: {phase: {type: string, enum: [x, z]}} | spec.phase can have other values on the server than the jar's ["x"]
            properties: {a: {type: integer, format: int32}} | properties: {a: {type: integer, format: int64}} | spec.a has the format int32 in the jar, and not on the server
            """)
    void namesOnlyWhatARecordCannotHold(String own, String served, String problem) {
        assertThat(String.join("; ", Readability.problems(kind("v1", own), kind("v1", served), Set.of())))
                .isEqualTo(problem == null ? "" : problem);
    }

    @Test
    void needsItsVersion() {
        assertThat(Readability.problems(kind("v1", ""), kind("v2", ""), Set.of()))
                .containsExactly("the version v1 is not served");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v1 v2 | url: 'https://h/convert/a.io/disks'   |
            v2 v3 | url: 'https://h/convert/a.io/disks'   | the server needs a converter for v1, and the jar has none
            none  | service: {path: /convert/a.io/disks}  | the server needs a converter for v1 and v2, and the jar has none
            none  | url: 'https://elsewhere/convert'      |
            """)
    void needsAConverterForEveryVersionThatTheServerAsksTheHostsFor(String converted, String address, String problem) {
        JsonNode own = YAMLMapper.shared()
                .readTree("spec: {conversion: {strategy: Webhook}, versions: [{name: v2}, {name: v3}]}");
        JsonNode served = YAMLMapper.shared().readTree("""
                spec:
                  group: a.io
                  names: {plural: disks}
                  conversion: {strategy: Webhook, webhook: {clientConfig: {%s}}}
                  versions: [{name: v1, served: false}, {name: v2, served: true}]
                """.formatted(address));

        assertThat(String.join("; ", Readability.problems(own, served, Set.of(converted.split(" ")))))
                .isEqualTo(problem == null ? "" : problem);
    }

    private static JsonNode kind(String version, String spec) {
        return YAMLMapper.shared().readTree("""
                metadata: {annotations: {hotloop.dev/enums: spec.phase}}
                spec:
                  versions: [{name: %s, served: true, schema: {type: object, properties: {spec: {type: object, %s}}}}]
                """.formatted(version, spec));
    }
}
