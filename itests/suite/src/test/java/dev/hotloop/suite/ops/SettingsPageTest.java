package dev.hotloop.suite.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.framework.Catalog;
import dev.hotloop.framework.settings.Schema;
import dev.hotloop.framework.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
    static final String MARK = "<!-- The rest comes from the bundles' metatype; see SettingsPageTest. -->\n";

    final Catalog catalog = Catalog.find();

    @Test
    void thePageListsWhatTheBundlesDeclare() throws IOException {
        Path page = catalog.root().resolve("docs/settings.md");
        String written = Files.readString(page);
        assertThat(written).contains(MARK);

        StringBuilder wanted = new StringBuilder(written.substring(0, written.indexOf(MARK)) + MARK);
        for (Schema schema : schemas()) {
            wanted.append("\n## `etc/%s.cfg`\n\n".formatted(schema.pid()));
            wanted.append("| Setting | Default | Takes | Meaning |\n|---|---|---|---|\n");
            schema.settings().stream()
                    .sorted(Comparator.comparing(Setting::key))
                    .map(SettingsPageTest::row)
                    .forEach(wanted::append);
        }
        Path fresh = Files.writeString(Path.of("target/settings.md").toAbsolutePath(), wanted);

        assertThat(written.equals(wanted.toString()))
                .as("%s is up to date; if not, copy %s over it", page, fresh)
                .isTrue();
    }

    static String row(Setting setting) {
        assertThat(setting.description())
                .as("the description of %s", setting.key())
                .isNotBlank();
        String fallback = setting.defaultValue().isEmpty() ? "none" : "`" + setting.defaultValue() + "`";
        return "| `%s` | %s | %s | %s |\n"
                .formatted(
                        setting.key(),
                        fallback,
                        setting.expected(),
                        setting.description().replace("|", "\\|"));
    }

    List<Schema> schemas() throws IOException {
        List<Schema> schemas = new ArrayList<>();
        for (Path path : catalog.jars(List.of("base", "demo"))) {
            try (JarFile jar = new JarFile(path.toFile())) {
                for (JarEntry entry : Collections.list(jar.entries())) {
                    if (entry.getName().startsWith(Schema.DIRECTORY)
                            && entry.getName().endsWith(".xml")) {
                        schemas.addAll(Schema.read(jar.getInputStream(entry)));
                    }
                }
            }
        }
        return schemas.stream()
                .filter(schema -> schema.pid().startsWith("hotloop."))
                .distinct()
                .toList();
    }
}
