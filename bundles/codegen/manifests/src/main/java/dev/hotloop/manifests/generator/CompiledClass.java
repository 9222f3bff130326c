package dev.hotloop.manifests.generator;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A class of the project that is being built.
 *
 * @param bytes the class file, one character a byte
 */
record CompiledClass(Class<?> type, String bytes) {

    static List<CompiledClass> under(Path folder, ClassLoader loader) throws IOException, ClassNotFoundException {
        List<CompiledClass> classes = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted().toList()) {
                String name = folder.relativize(file)
                        .toString()
                        .replace(folder.getFileSystem().getSeparator(), ".");
                if (name.endsWith(".class") && !name.contains("-")) {
                    classes.add(new CompiledClass(
                            Class.forName(name.substring(0, name.lastIndexOf('.')), false, loader),
                            Files.readString(file, StandardCharsets.ISO_8859_1)));
                }
            }
        }
        return classes;
    }

    /** Whether it implements that interface, and is not abstract. */
    boolean isConcrete(Class<?> api) {
        return api.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers());
    }

    /** Whether the class file names that class. Unlike reflection, this sees annotations that are not kept at run time. */
    boolean mentions(String className) {
        return bytes.contains(className.replace('.', '/'));
    }
}
