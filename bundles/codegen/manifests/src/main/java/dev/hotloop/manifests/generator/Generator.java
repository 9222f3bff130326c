package dev.hotloop.manifests.generator;

import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.manifests.Yaml;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.schema.Claim;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Writes one file for each export of a project's kinds into its classes folder, and checks its controllers. */
public final class Generator {
    private static final String HEADER = "# Generated from the classes marked @ApiKind. Change those, not this file.\n";

    private Generator() {}

    /**
     * Takes the classes folder, which the context class loader must see, along with what it was compiled against.
     * A second argument names the folder of the sources, whose Javadoc becomes the descriptions.
     *
     * @throws ManifestException for a mistake in the project
     */
    public static void main(String[] args) throws IOException, ClassNotFoundException {
        Path folder = Path.of(args[0]);
        if (Files.isDirectory(folder)) {
            generate(
                    CompiledClass.under(folder, Thread.currentThread().getContextClassLoader()),
                    args.length > 1 ? Descriptions.in(Path.of(args[1])) : Descriptions.NONE,
                    folder);
        }
    }

    static void generate(List<CompiledClass> classes, Descriptions descriptions, Path root) throws IOException {
        Path folder = root.resolve(Manifests.FOLDER);
        Map<String, List<Kind<?>>> exports = kindsByExport(classes);
        removeGenerated(folder);
        for (Map.Entry<String, List<Kind<?>>> export : exports.entrySet()) {
            String yaml = Yaml.write(documents(export.getKey(), export.getValue(), descriptions));
            Path file = Files.createDirectories(folder).resolve(export.getKey() + ".yaml");
            if (Files.exists(file)) {
                throw new ManifestException(Manifests.FOLDER + "/" + file.getFileName()
                        + " is the name of a generated file; rename yours, and both are installed");
            }
            Files.writeString(file, HEADER + yaml);
        }
        Manifests manifests = Manifests.in(List.of(root));
        for (ObjectNode schema : manifests.schemas()) {
            if (schema.findValue(Rules.KEY) != null) {
                RuleCheck.check(schema);
            }
        }
        new ControllerChecks(classes, manifests).check();
    }

    private static Map<String, List<Kind<?>>> kindsByExport(List<CompiledClass> classes) {
        Map<String, List<Kind<?>>> exports = new TreeMap<>();
        Map<String, Class<?>> seen = new HashMap<>();
        for (CompiledClass compiled : classes) {
            if (compiled.type().isAnnotationPresent(ApiKind.class)) {
                Kind<?> kind = Kind.of(compiled.type());
                String resource = kind.plural() + "." + kind.group();
                Class<?> other = seen.put(resource, kind.type());
                if (other != null) {
                    throw new ManifestException(
                            other.getName() + " and " + kind.type().getName() + " both define " + resource
                                    + "; keep @ApiKind on one, and read the other with Kind.as");
                }
                exports.computeIfAbsent(kind.export(), name -> new ArrayList<>())
                        .add(kind);
            }
        }
        return exports;
    }

    /** The APIResourceSchema of each kind, without descriptions, and then the APIExport. */
    public static List<ObjectNode> documents(String export, List<Kind<?>> kinds) {
        return documents(export, kinds, Descriptions.NONE);
    }

    private static List<ObjectNode> documents(String export, List<Kind<?>> kinds, Descriptions descriptions) {
        List<ObjectNode> documents = new ArrayList<>();
        List<Export.Served> resources = new ArrayList<>();
        List<Export.Claimed> claims = new ArrayList<>();
        for (Kind<?> kind : kinds) {
            ObjectNode schema = Schemas.of(kind, descriptions);
            documents.add(schema);
            resources.add(new Export.Served(
                    kind.group(), kind.plural(), schema.at("/metadata/name").asString()));
            for (Claim claim : kind.type().getAnnotationsByType(Claim.class)) {
                claims.add(new Export.Claimed(claim.group(), claim.resource(), "", List.of(claim.verbs())));
            }
        }
        boolean providerOnly = kinds.stream()
                .map(kind -> kind.type().getAnnotation(ApiKind.class))
                .anyMatch(api -> api != null && api.providerOnly());
        documents.add(new Export(export, resources, claims, providerOnly).json());
        return documents;
    }

    /** An export that was renamed must not stay in the jar. Files that the author wrote do. */
    private static void removeGenerated(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".yaml")).toList()) {
                if (Files.readString(file).startsWith(HEADER)) {
                    Files.delete(file);
                }
            }
        }
    }
}
