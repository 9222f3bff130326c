package dev.hotloop.suite.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.manifests.generator.Generator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Makes versions of the bundle {@code porter} in a folder. */
record PorterJar(Path folder) {
    private static final String PACKAGE = "dev/hotloop/suite/admission/";

    /** A folder with the given classes and what the build generates from them. */
    static Path generate(Path classes, String... types) throws IOException, ClassNotFoundException {
        for (String type : types) {
            try (InputStream in = PorterJar.class.getResourceAsStream(type + ".class")) {
                Files.copy(in, Files.createDirectories(classes.resolve(PACKAGE)).resolve(type + ".class"));
            }
        }
        Generator.main(new String[] {classes.toString()});
        return classes;
    }

    Path webhooksOnly(String label) throws Exception {
        return write(label, List.of("Defaulter", "Validator"), "");
    }

    Path withController(String label) throws Exception {
        return write(label, List.of("Defaulter", "Validator", "Controller"), "");
    }

    /** Its component waits for a service that nobody has. */
    Path unsatisfied() throws Exception {
        return write("unsatisfied", List.of("Validator"), "<reference name='r' interface='java.lang.Readable'/>");
    }

    private Path write(String label, List<String> services, String reference) throws Exception {
        Path classes = folder.resolve(label);
        Files.write(Files.createDirectories(classes.resolve("OSGI-INF")).resolve("porter.xml"), """
                <scr:component xmlns:scr='http://www.osgi.org/xmlns/scr/v1.4.0' name='porter' init='1'>
                  <property name='label' value='%s'/>
                  <service>%s</service>%s
                  <implementation class='%s'/>
                </scr:component>
                """.formatted(
                        label,
                        String.join(
                                "",
                                services.stream()
                                        .map("<provide interface='dev.hotloop.runtime.%s'/>"::formatted)
                                        .toList()),
                        reference,
                        Porter.class.getName())
                .getBytes(UTF_8));
        generate(classes, "Porter", "Parcel", "Parcel$Spec", "Parcel$Status");
        Manifest manifest = new Manifest();
        Attributes headers = manifest.getMainAttributes();
        headers.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        headers.putValue("Bundle-ManifestVersion", "2");
        headers.putValue("Bundle-SymbolicName", "test.porter");
        headers.putValue("Bundle-Version", "1.0.0." + label);
        headers.putValue("Import-Package", "dev.hotloop.runtime,dev.hotloop.runtime.schema");
        headers.putValue("Service-Component", "OSGI-INF/porter.xml");
        Path jar = folder.resolve(label + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
                Files.copy(file, out);
            }
        }
        return jar;
    }
}
