package dev.hotloop.runtime.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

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
        assertThat(String.join("; ", Readability.problems(kind("v1", own), kind("v1", served))))
                .isEqualTo(problem == null ? "" : problem);
    }

    @Test
    void needsItsVersion() {
        assertThat(Readability.problems(kind("v1", ""), kind("v2", "")))
                .containsExactly("the version v1 is not served");
    }

    private static JsonNode kind(String version, String spec) {
        return YAMLMapper.shared().readTree("""
                metadata: {annotations: {hotloop.dev/enums: spec.phase}}
                spec:
                  versions: [{name: %s, served: true, schema: {type: object, properties: {spec: {type: object, %s}}}}]
                """.formatted(version, spec));
    }
}
