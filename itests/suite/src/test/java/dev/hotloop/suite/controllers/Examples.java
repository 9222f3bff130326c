package dev.hotloop.suite.controllers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.manifests.Yaml;
import dev.hotloop.runtime.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** What the project shows its users: the samples, and the code on the controllers' pages. */
public final class Examples {
    private static final Path PROJECT = Path.of("../..");
    private static final Pattern JAVA = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final String IMPORTS = """
            import dev.hotloop.contracts.cluster.*;
            import dev.hotloop.contracts.compose.*;
            import dev.hotloop.contracts.kinds.*;
            import dev.hotloop.runtime.*;
            import java.util.*;
            import org.osgi.service.component.annotations.*;
            """;

    private Examples() {}

    /** The object in {@code features/samples/NAME.yaml}. */
    public static <T> T sample(String name, Class<T> kind) {
        return Kind.of(kind)
                .decode(Yaml.read(read("features/samples/" + name + ".yaml"), name)
                        .get(0));
    }

    /** The first block of Java on a page of the manual that holds the text. */
    public static String code(String page, String text) {
        return JAVA.matcher(read("docs/" + page))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(text))
                .findFirst()
                .orElseThrow(() -> new AssertionError(page + " has no example with " + text));
    }

    /** Compiles a public class, with the imports that the pages leave out, and makes an instance. */
    public static Object instance(String name, String source, Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve(name + ".java"), IMPORTS + source);
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-proc:none", "-cp", System.getProperty("java.class.path"), file.toString());
        assertThat(status).as("%s", errors).isZero();
        ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Examples.class.getClassLoader());
        return loader.loadClass(name).getConstructor().newInstance();
    }

    private static String read(String file) {
        try {
            return Files.readString(PROJECT.resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
