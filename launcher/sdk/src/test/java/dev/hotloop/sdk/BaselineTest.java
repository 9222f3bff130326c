package dev.hotloop.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BaselineTest {
    private static final String REFRESH = "mvn package -pl launcher/sdk -am -Dtest=BaselineTest"
            + " -Dsurefire.failIfNoSpecifiedTests=false -Dbaseline.refresh";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"runtime", "contracts", "deployer", "host"})
    void noExportedApiBreaks(String bundle) throws Exception {
        Api api = Api.of(Path.of("../../bundles", bundle, "target", bundle + ".jar"));
        Path baseline = Path.of("baseline", bundle + ".txt");
        if (Boolean.getBoolean("baseline.refresh")) {
            Files.writeString(baseline, api.text());
        }

        assertThat(baseline).isNotEmptyFile();
        assertThat(api.breaks(Files.readString(baseline)))
                .as("What breaks the users of %s. If that is meant, run `%s`", bundle, REFRESH)
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            interface Pen { int ink(); }  | interface Pen {}                               | ink()
            interface Pen { int ink(); }  | interface Pen { long ink(); }                  | return int
            interface Pen { int ink(); }  | interface Pen { int ink(int colour); }         | ink()
            interface Pen {}              | interface Pen { void cap(); }                  | added: interface api.Pen: method cap()
            interface Pen extends Runnable {} | interface Pen { void run(); }              | Runnable
            class Pen {}                  | final class Pen {}                             | final
            class Pen { public int ink; } | class Pen { int ink; }                         | field ink
            record Pen(int ink) {}        | record Pen(int ink, int width) {}              | <init>(int)
            """)
    void aBreakIsFound(String before, String after, String named) throws Exception {
        assertThat(apiOf(after).breaks(apiOf(before).text())).anyMatch(line -> line.contains(named));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            interface Pen {}       | interface Pen { default void cap() {} }
            record Pen(int ink) {} | record Pen(int ink) { public record Cap() {} public void shake() {} }
            @org.osgi.annotation.versioning.ProviderType interface Pen {} | @org.osgi.annotation.versioning.ProviderType interface Pen { void cap(); }
            """)
    void anAdditionThatBreaksNobodyPasses(String before, String after) throws Exception {
        assertThat(apiOf(after).breaks(apiOf(before).text())).isEmpty();
    }

    private Api apiOf(String type) throws Exception {
        Path classes = Files.createTempDirectory(folder, "classes");
        Path source = Files.writeString(folder.resolve("Pen.java"), "package api; public " + type);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes.toString(), source.toString()))
                .isZero();
        Path bundle = folder.resolve("pen.jar");
        try (Builder bnd = new Builder()) {
            bnd.addClasspath(classes.toFile());
            bnd.setExportPackage("api");
            bnd.build().write(bundle.toFile());
        }
        return Api.of(bundle);
    }
}
