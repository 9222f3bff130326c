package dev.hotloop.runtime.internal.conversion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Converter;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.spi.Conversion;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class ConversionsTest {
    @ApiKind(group = "a.io", plural = "disks", export = "d", kind = "Disk", version = "v1")
    record Old(Meta metadata, Spec spec, Status status) {
        record Spec(Long mebibytes, String zone, String legacy, Duration ttl, List<Mount> mounts, List<Mount> rules) {}

        record Mount(String name, String path) {}

        record Status(String phase) {}
    }

    @ApiKind(group = "a.io", plural = "disks", export = "d", kind = "Disk", version = "v2", storage = true)
    record New(Meta metadata, Spec spec, Status status) {
        record Spec(
                Long amount,
                String unit,
                List<String> zones,
                String tier,
                Duration ttl,
                @KeyedBy("name") List<Mount> mounts,
                List<Mount> rules) {}

        record Mount(String name, String path, String mode) {}

        record Status(String phase, String device) {}
    }

    @ApiKind(group = "a.io", plural = "disks", export = "d", kind = "Disk", version = "v0")
    record Oldest(Meta metadata, Old.Spec spec, Old.Status status) {}

    static class Disks implements Converter<Old, New> {
        @Override
        public New upgrade(Old disk) {
            Old.Spec spec = disk.spec();
            if ("nowhere".equals(spec.zone())) {
                throw new IllegalStateException("no such zone");
            }
            return new New(
                    Meta.named("ignored"),
                    new New.Spec(
                            spec.mebibytes(),
                            spec.mebibytes() == null ? null : "Mi",
                            spec.zone() == null ? List.of() : List.of(spec.zone()),
                            null,
                            spec.ttl(),
                            up(spec.mounts()),
                            up(spec.rules())),
                    disk.status() == null ? null : new New.Status(disk.status().phase(), null));
        }

        @Override
        public Old downgrade(New disk) {
            New.Spec spec = disk.spec();
            return new Old(
                    disk.metadata(),
                    new Old.Spec(
                            spec.amount() == null ? null : spec.amount() * ("Gi".equals(spec.unit()) ? 1024 : 1),
                            spec.zones().isEmpty() ? null : spec.zones().get(0),
                            null,
                            spec.ttl(),
                            down(spec.mounts()),
                            down(spec.rules())),
                    disk.status() == null ? null : new Old.Status(disk.status().phase()));
        }

        static List<New.Mount> up(List<Old.Mount> mounts) {
            return mounts.stream()
                    .map(m -> new New.Mount(m.name(), m.path(), null))
                    .toList();
        }

        static List<Old.Mount> down(List<New.Mount> mounts) {
            return mounts.stream().map(m -> new Old.Mount(m.name(), m.path())).toList();
        }
    }

    private final Conversions conversions = new Conversions(
            List.of(Conversion.of(new Disks()), new Conversion(Kind.of(Oldest.class), Kind.of(Old.class), null)));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # stored as v2 | written as v1 | stored afterwards
            tier: gold | zone: a | tier: gold, zones: [a]
            amount: 2, unit: Gi, tier: gold | mebibytes: 2048, zone: a | amount: 2, unit: Gi, tier: gold, zones: [a]
            amount: 2, unit: Gi, tier: gold | mebibytes: 5 | amount: 5, unit: Mi, tier: gold
            zones: [a, b, c] | zone: z | zones: [z, b, c]
            zones: [a, b], tier: gold | | tier: gold
            ttl: 90s | ttl: PT1M30S | ttl: 90s
            future: 1, mounts: [{name: a, later: 2}] | zone: a, mounts: [{name: a}] | future: 1, zones: [a], mounts: [{name: a, later: 2}]
            mounts: [{name: a, mode: r}, {name: b, mode: w}] | mounts: [{name: c}, {name: b, path: x}] | mounts: [{name: c}, {name: b, path: x, mode: w}]
            mounts: [{name: a, path: x, mode: r}] | mounts: [{name: b, path: x}] | mounts: [{name: b, path: x}]
            rules: [{name: a, mode: r}, {name: b, mode: w}] | rules: [{name: b}, {name: a}] | rules: [{name: b, mode: w}, {name: a, mode: r}]
            rules: [{name: a, mode: r}, {name: b, mode: w}] | rules: [{name: b, path: x}] | rules: [{name: b, path: x, mode: w}]
            """)
    void anEditInAnotherVersionKeepsWhatItDoesNotTouch(String stored, String written, String expected) {
        for (String version : List.of("v1", "v0")) {
            ObjectNode original = disk("v2", stored);
            ObjectNode read = convert(original, version);
            assertThat(convert(read, "v2")).isEqualTo(original);

            read.set("spec", yaml("{" + (written == null ? "" : written) + "}"));
            ObjectNode after = convert(read, "v2");

            assertThat(after.path("spec")).isEqualTo(yaml("{" + expected + "}"));
            assertThat(convert(after, version).path("spec")).isEqualTo(read.path("spec"));
        }
    }

    @Test
    void eachVersionKeepsItsOwnFieldsThroughStatusWrites() {
        ObjectNode stored = convert(disk("v1", "legacy: x"), "v2");
        stored.set("status", yaml("{phase: New, device: sda}"));
        ObjectNode old = convert(stored, "v1");
        old.withObjectProperty("status").put("phase", "Ready");
        stored = convert(old, "v2");

        assertThat(stored.path("status")).isEqualTo(yaml("{phase: Ready, device: sda}"));
        assertThat(convert(stored, "v1").path("spec")).isEqualTo(yaml("{legacy: x}"));
    }

    @Test
    void manyValuesThatNoLongerFitTakeNoOtherWithThem() {
        ObjectNode converted = convert(withStaleValues(200), "v2");

        assertThat(converted.at("/spec/mounts").findValuesAsString("mode")).hasSize(200);
        assertThat(converted.at("/spec/mounts").findValues("path")).isEmpty();
    }

    @Test
    void anObjectThatIsTooMuchWorkFailsAloneAndLosesNothing() {
        ObjectNode written = withStaleValues(200);
        written.withObjectProperty("spec").put("zone", "x".repeat(1_000_000));

        ObjectNode converted = convert(written, "v2");

        assertThat(converted
                        .at("/metadata/annotations")
                        .path(Conversions.UNCONVERTED)
                        .asString())
                .contains("too many values");
        assertThat(convert(converted, "v1")).isEqualTo(written);
    }

    /** For each mount it keeps a mode, which fits, and a path, which would change what was written. */
    private static ObjectNode withStaleValues(int count) {
        ObjectNode disk = disk("v1", "");
        disk.withArray("/spec/mounts").addObject().put("name", "added");
        ObjectNode kept = Json.object();
        for (int i = 0; i < count; i++) {
            disk.withArray("/spec/mounts").addObject().put("name", "m" + i);
            kept.withArray("/v2/became/spec/mounts").addObject().put("name", "m" + i);
            kept.withArray("/v2/was/spec/mounts")
                    .addObject()
                    .put("name", "m" + i)
                    .put("mode", "r")
                    .put("path", "p");
        }
        disk.withObject("/metadata/annotations").put(Kept.ANNOTATION, Kept.write(kept));
        return disk;
    }

    @Test
    void metadataIsUntouchedWhereNothingIsLost() {
        ObjectNode disk = disk("v1", "zone: a");
        disk.set("metadata", yaml("{name: d, labels: {a: b}, annotations: {c: d}, managedFields: [{manager: m}]}"));

        assertThat(convert(disk, "v2").path("metadata")).isEqualTo(disk.path("metadata"));
    }

    @Test
    void anObjectThatAConverterThrowsOnKeepsItsContentAndIsNotGivenToControllers() {
        ObjectNode original = disk("v1", "zone: nowhere, legacy: x");
        ObjectNode shown = convert(original, "v2");

        assertThat(shown.propertyNames()).containsExactlyInAnyOrder("apiVersion", "kind", "metadata");
        assertThatThrownBy(() -> Conversions.requireConverted(Json.read(shown.path("metadata"), Meta.class)))
                .hasMessageContaining("no such zone");
        assertThat(convert(shown, "v1")).isEqualTo(original);

        shown.set("spec", yaml("{zones: [b]}"));
        assertThat(convert(shown, "v1")).isEqualTo(disk("v1", "zone: b"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            not json
            gzip:AAAA
            []
            {"v2": 5}
            {"v2": {"was": {"spec": {"amount": 9}, "metadata": {"name": "x"}}, "became": {"spec": {"amount": 1}}}}
            {"v2": {"was": {"spec": {"mounts": "text"}}, "became": {"spec": {}}}}
            """)
    void anEditedAnnotationDoesNotChangeWhatWasWritten(String kept) {
        ObjectNode disk = disk("v1", "mebibytes: 1");
        disk.withObject("/metadata/annotations").put(Kept.ANNOTATION, kept);

        assertThat(convert(disk, "v2")).isEqualTo(disk("v2", "amount: 1, unit: Mi"));
    }

    @Test
    void longValuesAreCompressed() {
        ObjectNode disk = disk("v2", "tier: " + "x".repeat(500_000));

        assertThat(convert(convert(disk, "v1"), "v2")).isEqualTo(disk);
    }

    @Test
    void valuesThatDoNotFitCanBeReadPastButAreNeverDroppedByAWrite() {
        byte[] noise = new byte[300_000];
        new Random(1).nextBytes(noise);
        String text = "x" + Base64.getEncoder().encodeToString(noise);
        ObjectNode crowded = disk("v2", "tier: gold, zones: [a]");
        crowded.withObject("/metadata/annotations").put("a", "x".repeat((256 << 10) - 1));

        for (ObjectNode stored : List.of(disk("v2", "zones: [a], tier: " + text), crowded)) {
            ObjectNode read = convert(stored, "v1");
            assertThat(read.at("/spec/zone").asString()).isEqualTo("a");
            assertThat(read.at("/metadata/annotations")).isEqualTo(yaml("{hotloop.dev/kept: too-large}"));
            assertThatThrownBy(() -> convert(read, "v2")).isInstanceOf(ApiException.Invalid.class);
        }
        assertThatThrownBy(() -> convert(disk("v1", "legacy: " + text), "v2")).hasMessageContaining("Disk d (uid u)");
    }

    @Test
    void aPartOfAnObjectKeepsItsPathsOrIsRefused() {
        JsonNode schema = yaml("""
                required: [spec]
                properties:
                  spec: {required: [zone], properties: {zone: {type: string}, ttl: {default: PT1S}}}
                """);
        Conversions strict = new Conversions(
                List.of(Conversion.of(new Strict())),
                new StandIns(kind -> kind.type() == Old.class ? schema : Json.object()));

        ObjectNode part = strict.convertPart(disk("v1", "mebibytes: 1"), "a.io/v2");

        assertThat(part.path("spec").propertyNames()).containsExactly("amount", "unit", "zones");
        assertThat(strict.convertPart(part, "a.io/v1").path("spec").propertyNames())
                .containsExactly("mebibytes");
        assertThatThrownBy(() -> strict.convertPart(disk("v1", "zone: nowhere"), "a.io/v2"))
                .hasMessageContaining("Disk d (uid u)");
    }

    static class Strict extends Disks implements Converter<Old, New> {
        @Override
        public New upgrade(Old disk) {
            if (!disk.spec().zone().endsWith("Gi")) {
                throw new IllegalArgumentException("cannot parse the zone");
            }
            return super.upgrade(disk);
        }
    }

    private ObjectNode convert(ObjectNode object, String version) {
        ObjectNode before = object.deepCopy();
        JsonNode converted = conversions.convert(object, "a.io/" + version);
        assertThat(object).isEqualTo(before);
        return (ObjectNode) Json.parse(Json.bytes(converted));
    }

    private static ObjectNode disk(String version, String spec) {
        return (ObjectNode) yaml(
                "{apiVersion: a.io/%s, kind: Disk, metadata: {name: d, uid: u}, spec: {%s}}".formatted(version, spec));
    }

    private static JsonNode yaml(String text) {
        return Json.parse(YAMLMapper.shared().readTree(text).toString());
    }
}
