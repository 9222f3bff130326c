package dev.hotloop.guestcontrolplane.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentationTest {
    private static final Path PAGE = Path.of("../../docs/guestcontrolplane.md");
    private static final Pattern EXAMPLE =
            Pattern.compile("```java\n(.*?public final class (\\w+).*?)```", Pattern.DOTALL);

    @Test
    void theExamplesCompile(@TempDir Path dir) throws IOException {
        List<String> sources = new ArrayList<>();
        for (Matcher example = EXAMPLE.matcher(Files.readString(PAGE)); example.find(); ) {
            sources.add(Files.writeString(dir.resolve(example.group(2) + ".java"), example.group(1))
                    .toString());
        }
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
        arguments.addAll(sources);
        ByteArrayOutputStream errors = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new));

        assertThat(sources).hasSize(2);
        assertThat(status).as("%s", errors).isZero();
    }

    @Test
    void everySettingIsListed() throws IOException {
        String page = Files.readString(PAGE);
        for (Method setting : PlaneConfig.class.getDeclaredMethods()) {
            assertThat(page).contains("| `" + setting.getName() + "` |");
        }
    }
}
