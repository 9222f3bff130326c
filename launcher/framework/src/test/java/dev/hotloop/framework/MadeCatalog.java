package dev.hotloop.framework;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.apache.felix.cm.PersistenceManager;

/** A distribution made by a test. Its core is Config Admin, and its other bundles have no code. */
final class MadeCatalog {
    private final Path root;

    MadeCatalog(Path root) throws Exception {
        this.root = root;
        Files.createDirectories(root.resolve("features"));
        Path configAdmin = Path.of(PersistenceManager.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Files.copy(configAdmin, Files.createDirectories(root.resolve("bundles")).resolve("configadmin.jar"));
        feature("core", "", "configadmin");
        feature("base", includes("core"));
    }

    static String includes(String... names) {
        return "'extensions': {'includes': {'type': 'text', 'text': ['" + String.join("', '", names) + "']}},";
    }

    MadeCatalog feature(String name, String members, String... bundles) throws Exception {
        String ids = Arrays.stream(bundles)
                .map("{'id': 'dev.hotloop:%s:1'}"::formatted)
                .collect(Collectors.joining(","));
        String json = "{'id': 'test:%s:1', %s 'bundles': [%s]}".formatted(name, members, ids);
        Files.writeString(root.resolve("features/" + name + ".json"), json.replace('\'', '"'));
        return this;
    }

    /** The bundle called {@code widget} has the settings of {@code hotloop.widget}. */
    MadeCatalog bundle(String name, String... headers) throws Exception {
        Manifest manifest = new Manifest();
        Attributes main = manifest.getMainAttributes();
        main.putValue("Manifest-Version", "1.0");
        main.putValue("Bundle-ManifestVersion", "2");
        main.putValue("Bundle-SymbolicName", "test." + name);
        for (String header : headers) {
            main.putValue(header.split(": ")[0], header.split(": ")[1]);
        }
        try (var jar = new JarOutputStream(Files.newOutputStream(root.resolve("bundles/" + name + ".jar")), manifest);
                InputStream metatype = getClass().getResourceAsStream("/widget-metatype.xml")) {
            if (name.equals("widget")) {
                jar.putNextEntry(new JarEntry("OSGI-INF/metatype/widget.xml"));
                metatype.transferTo(jar);
            }
        }
        return this;
    }

    Catalog read() {
        return Catalog.at(root);
    }
}
