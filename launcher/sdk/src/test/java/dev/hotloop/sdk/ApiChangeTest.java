package dev.hotloop.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiChangeTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            interface Pen { int ink(); }  | interface Pen {}                               | ink()
            interface Pen { int ink(); }  | interface Pen { long ink(); }                  | return int
            interface Pen { int ink(); }  | interface Pen { int ink(int colour); }         | ink()
            interface Pen {}              | interface Pen { void cap(); }                  | added interface api.Pen method cap()
            interface Pen extends Runnable {} | interface Pen { void run(); }              | Runnable
            class Pen {}                  | final class Pen {}                             | final
            class Pen { public int ink; } | class Pen { int ink; }                         | field ink
            record Pen(int ink) {}        | record Pen(int ink, int width) {}              | <init>(int)
            interface Pen { class Nib implements Pen { public int ink() { return 1; } } } | interface Pen { static int ink() { return 1; } class Nib implements Pen {} } | removed class api.Pen$Nib method ink()
            interface Pen { class Nib implements Pen { public int ink() { return 1; } } } | interface Pen { default long ink() { return 1; } class Nib implements Pen {} } | removed class api.Pen$Nib method ink()
            """)
    void aBreakIsFound(String before, String after, String named) throws Exception {
        assertThat(ApiChange.between(bundle(before, "1.0.0"), bundle(after, "1.1.0"))
                        .breaks())
                .anyMatch(line -> line.contains(named));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            interface Pen {}       | interface Pen { default void cap() {} }
            interface Pen { class Nib implements Pen { public void cap() {} } } | interface Pen { default void cap() {} class Nib implements Pen {} }
            record Pen(int ink) {} | record Pen(int ink) { public record Cap() {} public void shake() {} }
            @org.osgi.annotation.versioning.ProviderType interface Pen {} | @org.osgi.annotation.versioning.ProviderType interface Pen { void cap(); }
            """)
    void anAdditionThatBreaksNobodyPasses(String before, String after) throws Exception {
        assertThat(ApiChange.between(bundle(before, "1.0.0"), bundle(after, "1.1.0"))
                        .breaks())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            class Pen {}                          | 1.0.0 | true
            class Pen { public void cap() {} }    | 1.0.0 | false
            class Pen { public void cap() {} }    | 1.1.0 | true
            final class Pen {}                    | 1.0.0 | false
            final class Pen {}                    | 1.1.0 | true
            final class Pen {}                    | 2.0.0 | false
            """)
    void aChangeNeedsANewMinorVersion(String after, String version, boolean fits) throws Exception {
        ApiChange change = ApiChange.between(bundle("class Pen {}", "1.0.0"), bundle(after, version));

        assertThat(change.wrongVersions()).hasSize(fits ? 0 : 1);
    }

    @Test
    void aPackageThatIsNoLongerExportedIsABreak() throws Exception {
        Path empty = folder.resolve("empty.jar");
        try (Builder bnd = new Builder()) {
            bnd.setBundleSymbolicName("pen");
            bnd.build().write(empty.toFile());
        }

        assertThat(ApiChange.between(bundle("class Pen {}", "1.0.0"), empty).breaks())
                .containsExactly("removed package api");
    }

    private Path bundle(String type, String version) throws Exception {
        Path classes = Files.createTempDirectory(folder, "classes");
        Path source = Files.writeString(folder.resolve("Pen.java"), "package api; public " + type);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes.toString(), source.toString()))
                .isZero();
        Path bundle = Files.createTempFile(folder, "pen", ".jar");
        try (Builder bnd = new Builder()) {
            bnd.setBundleSymbolicName("pen");
            bnd.addClasspath(classes.toFile());
            bnd.setExportPackage("api;version=" + version);
            bnd.build().write(bundle.toFile());
        }
        return bundle;
    }
}
