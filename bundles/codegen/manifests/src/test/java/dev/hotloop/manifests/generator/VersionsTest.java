package dev.hotloop.manifests.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Converter;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.MaxLength;
import dev.hotloop.runtime.spi.Conversion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

public class VersionsTest {
    @ApiKind(group = "a.io", plural = "disks", export = "d", kind = "Disk", version = "v1", deprecated = "use v3")
    record One(Meta metadata, String size) {}

    @ApiKind(group = "a.io", plural = "disks", export = "d", kind = "Disk", version = "v2", storage = true)
    record Two(Meta metadata, @MaxLength(9) String size) {}

    @ApiKind(group = "a.io", plural = "disks", export = "d", kind = "Disk", version = "v3", served = false)
    record Three(Meta metadata, long size) {}

    @ApiKind(group = "a.io", plural = "disks", export = "d", kind = "Disk", version = "v4", storage = true)
    record AlsoStored(Meta metadata, String size) {}

    @ApiKind(group = "a.io", plural = "disks", export = "d", version = "v4")
    record Renamed(Meta metadata, String size) {}

    @ApiKind(group = "a.io", plural = "disks", export = "e", kind = "Disk", version = "v4")
    record Moved(Meta metadata, String size) {}

    @ApiKind(group = "a.io", plural = "disks", export = "d", kind = "Disk", version = "v4", namespaced = true)
    record Namespaced(Meta metadata, String size) {}

    public static class Sizes implements Converter<Two, Three> {
        @Override
        public Three upgrade(Two disk) {
            return new Three(disk.metadata(), Long.parseLong(disk.size()));
        }

        @Override
        public Two downgrade(Three disk) {
            return new Two(disk.metadata(), String.valueOf(disk.size()));
        }
    }

    public static class Again extends Sizes implements Converter<Two, Three> {}

    static class Hidden extends Sizes {}

    @TempDir
    Path root;

    @Test
    void versionsOfEqualShapeNeedNoWebhook() throws IOException {
        JsonNode schema = generate(Two.class, One.class);

        assertThat(schema.at("/metadata/name").asString()).matches("v2-\\w{10}\\.disks\\.a\\.io");
        assertThat(schema.at("/spec/conversion/strategy").asString()).isEqualTo("None");
        assertThat(schema.at("/spec/versions").findValuesAsString("storage")).containsExactly("false", "true");
        assertThat(schema.at("/spec/versions/0/deprecationWarning").asString()).isEqualTo("use v3");
        assertThat(root.resolve(Conversion.FILE)).doesNotExist();
    }

    @Test
    void convertersAndEqualShapesAreChained() throws Exception {
        JsonNode schema = generate(One.class, Two.class, Three.class, Sizes.class);

        assertThat(schema.at("/spec/conversion/strategy").asString()).isEqualTo("Webhook");
        assertThat(schema.at("/spec/versions").findValuesAsString("served")).containsExactly("true", "true", "false");
        assertThat(Conversion.read(
                        Files.readString(root.resolve(Conversion.FILE)),
                        getClass().getClassLoader()))
                .map(way -> way.older().version() + way.newer().version() + (way.converter() instanceof Sizes))
                .containsExactly("v2v3true", "v1v2false");

        assertThat(generate(One.class).at("/spec").has("conversion")).isFalse();
        assertThat(root.resolve(Conversion.FILE)).doesNotExist();
    }

    @Test
    void mistakesFailTheBuild() {
        refused("has more than one stored version", Two.class, AlsoStored.class);
        refused("nothing converts them", Two.class, Three.class);
        refused("differ in `kind` (Disk and Renamed)", Two.class, Renamed.class);
        refused("differ in `export`", Two.class, Moved.class);
        refused("differ in `namespaced`", Two.class, Namespaced.class);
        refused("both define disks.a.io in the version v4", AlsoStored.class, Moved.class);
        refused("has no stored version", One.class, Three.class);
        refused("no version of Disk.a.io is served", Three.class);
        refused("Again is a second way", Two.class, Three.class, Sizes.class, Again.class);
        refused("make it a public class", Two.class, Three.class, Hidden.class);
        refused("not among this project's versions", Two.class, Sizes.class);
    }

    private void refused(String message, Class<?>... classes) {
        assertThatThrownBy(() -> generate(classes))
                .isInstanceOf(ManifestException.class)
                .hasMessageContaining(message);
    }

    private JsonNode generate(Class<?>... classes) throws IOException {
        Generator.generate(
                Stream.of(classes).map(type -> new CompiledClass(type, "")).toList(), Descriptions.NONE, root);
        return Manifests.in(List.of(root)).schemas().get(0);
    }
}
