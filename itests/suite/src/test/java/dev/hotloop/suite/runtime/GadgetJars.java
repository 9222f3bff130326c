package dev.hotloop.suite.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.Jar;
import dev.hotloop.manifests.generator.Generator;
import dev.hotloop.suite.runtime.gadgets.Gadget;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds real bundles from the package of {@link Gadget}. */
public final class GadgetJars {
    private GadgetJars() {}

    static Path build(Path folder, String symbolicName) throws Exception {
        return build(folder, symbolicName, Gadget.class);
    }

    /** A bundle of the package that has this kind. */
    public static Path build(Path folder, String symbolicName, Class<?> kind) throws Exception {
        return build(folder, symbolicName, kind.getPackageName(), file -> true);
    }

    /** A bundle of some classes that are nested in one class. */
    public static Path build(Path folder, String symbolicName, List<Class<?>> nested) throws Exception {
        Class<?> outer = nested.get(0).getEnclosingClass();
        String names = nested.stream().map(Class::getSimpleName).collect(Collectors.joining("|"));
        return build(
                folder,
                symbolicName,
                outer.getPackageName(),
                file -> file.matches(outer.getSimpleName() + "(\\$(" + names + ")(\\$.*)?)?\\.class"));
    }

    private static Path build(Path folder, String symbolicName, String packageName, Predicate<String> takes)
            throws Exception {
        String packagePath = packageName.replace('.', '/');
        Path classes = folder.resolve(symbolicName);
        Path copies = Files.createDirectories(classes.resolve(packagePath));
        try (Stream<Path> files = Files.list(Path.of("target/test-classes", packagePath))) {
            for (Path file : files.filter(each -> takes.test(each.getFileName().toString()))
                    .toList()) {
                Files.copy(file, copies.resolve(file.getFileName()));
            }
        }
        Generator.main(new String[] {classes.toString()});
        try (Builder bnd = new Builder()) {
            bnd.setBundleSymbolicName(symbolicName);
            bnd.setProperty("-includeresource", classes.toString());
            bnd.setProperty("-dsannotations-options", "norequirements");
            bnd.setProperty("Import-Package", "!org.jspecify.*,*");
            for (String entry : System.getProperty("java.class.path").split(":")) {
                if (entry.contains("bundles/runtime/")) {
                    bnd.addClasspath(Path.of(entry).toFile());
                }
            }
            Jar jar = bnd.build();
            assertThat(bnd.getErrors()).isEmpty();
            Path file = folder.resolve(symbolicName + ".jar");
            jar.write(file.toFile());
            return file;
        }
    }
}
