package dev.hotloop.suite.schemas;

import dev.hotloop.manifests.Manifests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/**
 * One state of a hand-written kind, whose export has the name of its group.
 *
 * @param spec the schema of its spec, without the braces
 */
record Disks(String group, String version, String spec, String claims) {
    Disks withSpec(String other) {
        return new Disks(group, version, other, claims);
    }

    Disks withVersion(String other) {
        return new Disks(group, other, spec, claims);
    }

    Disks claiming(String other) {
        return new Disks(group, version, spec, other);
    }

    String path() {
        return "/apis/" + group + "/" + version + "/disks";
    }

    String schemaName() {
        return version + "-" + Integer.toHexString(spec.hashCode()) + ".disks." + group;
    }

    String schema() {
        return """
                apiVersion: apis.kcp.io/v1alpha1
                kind: APIResourceSchema
                metadata: {name: %s}
                spec:
                  group: %s
                  scope: Cluster
                  names: {kind: Disk, listKind: DiskList, plural: disks, singular: disk}
                  versions:
                  - {name: %s, served: true, storage: true, schema: {type: object, properties: {spec: {type: object, %s}}}}
                """.formatted(schemaName(), group, version, spec);
    }

    /** A bundle without code. */
    Path jar(Path folder) {
        String export = """
                ---
                apiVersion: apis.kcp.io/v1alpha2
                kind: APIExport
                metadata: {name: %1$s}
                spec:
                  resources: [{group: %1$s, name: disks, schema: %2$s, storage: {crd: {}}}]
                  permissionClaims: [%3$s]
                """.formatted(group, schemaName(), claims);
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Bundle-ManifestVersion", "2");
        manifest.getMainAttributes().putValue("Bundle-SymbolicName", "test.disks");
        try {
            Path jar = Files.createTempFile(folder, "disks", ".jar");
            try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
                out.putNextEntry(new JarEntry(Manifests.FOLDER + "/disks.yaml"));
                out.write((schema() + export).getBytes());
            }
            return jar;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
