package dev.hotloop.suite.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.manifests.generator.Generator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Makes a version of the bundle {@code stamper}, sound or not. */
final class StamperJar {
    private static final String PACKAGE = "dev/hotloop/suite/deploy/";

    private final String label;
    private final Manifest manifest = new Manifest();
    private final Map<String, byte[]> entries = new TreeMap<>();
    private String fault = "none";
    private String services = "<provide interface='dev.hotloop.runtime.Controller'/>";

    private StamperJar(String label) {
        this.label = label;
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        header("Bundle-ManifestVersion", "2");
        header("Bundle-SymbolicName", "test.stamper");
        header("Bundle-Version", "1.0.0." + label);
        header("Import-Package", "dev.hotloop.runtime,org.osgi.framework");
        header("Service-Component", "OSGI-INF/stamper.xml");
    }

    static StamperJar labelled(String label) {
        return new StamperJar(label);
    }

    /** @param name one that {@link Stamper} knows */
    StamperJar fault(String name) {
        fault = name;
        return this;
    }

    StamperJar header(String name, String value) {
        manifest.getMainAttributes().putValue(name, value);
        return this;
    }

    StamperJar entry(String name, byte[] content) {
        entries.put(name, content);
        return this;
    }

    StamperJar alsoRunnable() {
        services += "<provide interface='java.lang.Runnable'/>";
        return this;
    }

    Path writeTo(Path folder) throws IOException {
        for (String type : List.of("Stamper", "Note", "Note$Spec", "Note$Status")) {
            entry(PACKAGE + type + ".class", bytesOf(type));
        }
        entry("OSGI-INF/stamper.xml", """
                <scr:component xmlns:scr='http://www.osgi.org/xmlns/scr/v1.4.0' name='stamper' init='2'>
                  <property name='label' value='%s'/>
                  <property name='fault' value='%s'/>
                  <service>%s</service>
                  <implementation class='%s'/>
                </scr:component>
                """.formatted(label, fault, services, Stamper.class.getName())
                .getBytes(UTF_8));
        Path jar = folder.resolve(label + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return jar;
    }

    /** A folder with the schema and export of {@link Note}, for the installer. */
    static Path manifests(Path folder) throws IOException, ClassNotFoundException {
        Path classes = folder.resolve("classes");
        Files.write(Files.createDirectories(classes.resolve(PACKAGE)).resolve("Note.class"), bytesOf("Note"));
        Generator.main(new String[] {classes.toString()});
        return classes;
    }

    static byte[] bytesOf(String type) throws IOException {
        try (InputStream in = StamperJar.class.getResourceAsStream(type + ".class")) {
            return in.readAllBytes();
        }
    }
}
