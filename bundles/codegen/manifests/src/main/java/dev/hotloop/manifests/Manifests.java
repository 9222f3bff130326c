package dev.hotloop.manifests;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The APIResourceSchemas and APIExports of some jars. Jars may add to the same export. Immutable once made, and equal
 * when the content is.
 */
public final class Manifests {
    /** Where a jar keeps them, as {@code .yaml} or {@code .json} files. */
    public static final String FOLDER = "META-INF/hotloop";

    private final Map<String, ObjectNode> schemas = new TreeMap<>();
    private final Map<String, Export> exports = new TreeMap<>();
    private final List<Declaration> declarations = new ArrayList<>();

    private Manifests() {}

    /**
     * Reads jars, or folders laid out like them.
     *
     * @throws ManifestException if one is unreadable, or they contradict each other
     */
    public static Manifests in(List<Path> jars) {
        Manifests manifests = new Manifests();
        jars.forEach(manifests::addJar);
        manifests.check();
        return manifests;
    }

    public boolean isEmpty() {
        return exports.isEmpty();
    }

    /** Whether a host must listen for these jars, to admit objects or to convert them. */
    public boolean hasWebhooks() {
        return !webhooks().isEmpty()
                || schemas.values().stream()
                        .anyMatch(schema -> schema.at("/spec/conversion/strategy")
                                .asString("")
                                .equals("Webhook"));
    }

    /** The names of the exports, sorted. */
    public List<String> exports() {
        return List.copyOf(exports.keySet());
    }

    public Export export(String name) {
        Export export = exports.get(name);
        if (export == null) {
            throw new ManifestException("there is no export " + name + "; the jars have " + exports());
        }
        return export;
    }

    /** What each jar asks for by itself. */
    public List<Declaration> declarations() {
        return List.copyOf(declarations);
    }

    /** A copy of the schema with that name. */
    public ObjectNode schema(String name) {
        ObjectNode schema = schemas.get(name);
        if (schema == null) {
            throw new ManifestException(
                    "an export names the schema " + name + ", which no jar holds; add it to " + FOLDER);
        }
        return schema.deepCopy();
    }

    /** These manifests with another schema, which may have another name, in place of the named one. */
    public Manifests replacing(String name, ObjectNode schema) {
        String newName = schema.at("/metadata/name").asString();
        Manifests copy = new Manifests();
        copy.declarations.addAll(declarations);
        copy.schemas.putAll(schemas);
        copy.schemas.put(newName, schema.deepCopy());
        for (Export export : exports.values()) {
            List<Export.Served> renamed = export.resources().stream()
                    .filter(served -> served.schema().equals(name))
                    .map(served -> new Export.Served(served.group(), served.plural(), newName))
                    .toList();
            copy.exports.put(export.name(), export.and(new Export(export.name(), renamed, List.of())));
        }
        return copy;
    }

    /** Copies of the schemas that the exports name. */
    public List<ObjectNode> schemas() {
        return exports.values().stream()
                .flatMap(export -> export.resources().stream())
                .map(served -> schema(served.schema()))
                .toList();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Manifests that
                && schemas.equals(that.schemas)
                && exports.equals(that.exports)
                && webhooks().equals(that.webhooks());
    }

    @Override
    public int hashCode() {
        return exports.hashCode();
    }

    private List<Webhook> webhooks() {
        return declarations.stream().flatMap(jar -> jar.webhooks().stream()).toList();
    }

    private void addJar(Path jar) {
        if (!Files.exists(jar)) {
            throw new ManifestException(jar + " does not exist; build it, or correct the path");
        }
        try {
            if (Files.isDirectory(jar)) {
                addRoot(jar, jar);
            } else {
                try (FileSystem zip = FileSystems.newFileSystem(jar)) {
                    addRoot(zip.getPath("/"), jar);
                }
            }
        } catch (IOException | UncheckedIOException | ProviderNotFoundException e) {
            throw new ManifestException(jar + " is not a readable jar (" + e.getMessage() + "); build it again");
        }
    }

    private void addRoot(Path root, Path jar) throws IOException {
        List<Export> own = new ArrayList<>();
        if (Files.isDirectory(root.resolve(FOLDER))) {
            addFolder(root.resolve(FOLDER), jar, own);
        }
        own.forEach(export -> exports.merge(export.name(), export, Manifests::both));
        declarations.add(Declaration.of(root, List.copyOf(own)));
    }

    private void addFolder(Path folder, Path jar, List<Export> own) throws IOException {
        List<Path> files = new ArrayList<>();
        try (Stream<Path> all = Files.list(folder)) {
            all.filter(file -> file.toString().matches(".*\\.(ya?ml|json)"))
                    .sorted()
                    .forEach(files::add);
        }
        for (Path file : files) {
            String source = file.getFileName() + " in " + jar;
            Yaml.read(Files.readString(file), source).forEach(object -> add(object, source, own));
        }
    }

    private void add(ObjectNode object, String source, List<Export> own) {
        String name = object.at("/metadata/name").asString("");
        String type = object.path("apiVersion").asString("") + " "
                + object.path("kind").asString("");
        if (!name.matches("[a-z0-9]([a-z0-9.-]*[a-z0-9])?")) {
            throw new ManifestException(source + " holds an object named '" + name
                    + "'; set metadata.name to lower-case letters, digits, dots and hyphens");
        }
        switch (type) {
            case "apis.kcp.io/v1alpha1 APIResourceSchema" -> {
                ObjectNode earlier = schemas.put(name, object);
                if (earlier != null && !earlier.path("spec").equals(object.path("spec"))) {
                    throw new ManifestException(
                            source + " holds a second, different schema named " + name + "; rename it");
                }
            }
            case "apis.kcp.io/v1alpha2 APIExport" -> own.add(Export.of(object));
            default ->
                throw new ManifestException(
                        source + " holds a " + type.strip()
                                + "; keep only APIResourceSchemas (apis.kcp.io/v1alpha1) and APIExports (apis.kcp.io/v1alpha2) there");
        }
    }

    private static Export both(Export one, Export other) {
        Export both = one.and(other);
        for (Export.Served served : one.resources()) {
            if (!both.resources().contains(served)) {
                throw new ManifestException("the jars hold two different schemas for " + served.id()
                        + "; give only one version of each jar");
            }
        }
        return both;
    }

    private void check() {
        Map<String, String> exportOf = new HashMap<>();
        for (Export export : exports.values()) {
            for (Export.Served served : export.resources()) {
                schema(served.schema());
                String other = exportOf.put(served.id(), export.name());
                if (other != null) {
                    throw new ManifestException(served.id() + " is served by both " + other + " and " + export.name()
                            + ", so no workspace could bind both; keep it in one export");
                }
            }
        }
    }
}
