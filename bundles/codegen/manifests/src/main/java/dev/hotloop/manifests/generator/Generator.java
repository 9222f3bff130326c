package dev.hotloop.manifests.generator;

import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.manifests.Webhook;
import dev.hotloop.manifests.Yaml;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Converter;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.spi.Conversion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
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
        List<Conversion> converters = converters(classes);
        List<Versions> kinds = kinds(classes, converters);
        Map<String, List<Versions>> exports = kinds.stream()
                .collect(Collectors.groupingBy(kind -> kind.stored().export(), TreeMap::new, Collectors.toList()));
        removeGenerated(folder);
        // A converter that none of the kinds has belongs to a hand-written schema.
        Stream<Conversion> ways =
                Stream.concat(converters.stream(), kinds.stream().flatMap(kind -> kind.conversions().stream()));
        writeLines(root.resolve(Conversion.FILE), ways.map(Conversion::line).distinct());
        for (Map.Entry<String, List<Versions>> export : exports.entrySet()) {
            String yaml = Yaml.write(documents(export.getKey(), export.getValue(), descriptions));
            Path file = Files.createDirectories(folder).resolve(export.getKey() + ".yaml");
            if (Files.exists(file)) {
                throw new ManifestException(Manifests.FOLDER + "/" + file.getFileName()
                        + " is the name of a generated file; rename yours, and both are installed");
            }
            Files.writeString(file, HEADER + yaml);
        }
        writeLines(
                root.resolve(Webhook.FILE), WebhookClasses.in(classes).stream().map(Webhook::line));
        Manifests manifests = Manifests.in(List.of(root));
        for (ObjectNode schema : manifests.schemas()) {
            if (schema.findValue(Rules.KEY) != null) {
                RuleCheck.check(schema);
            }
        }
        new ControllerChecks(classes, manifests).check();
    }

    private static List<Conversion> converters(List<CompiledClass> classes) {
        List<Conversion> converters = new ArrayList<>();
        for (CompiledClass compiled : classes) {
            Class<?> type = compiled.type();
            if (compiled.isConcrete(Converter.class)) {
                try {
                    converters.add(Conversion.of(
                            (Converter<?, ?>) type.getConstructor().newInstance()));
                } catch (ReflectiveOperationException e) {
                    throw new ManifestException(
                            "the host could not make the converter " + type.getName()
                                    + "; make it a public class with a public constructor that takes nothing and does not throw");
                } catch (IllegalArgumentException e) {
                    throw new ManifestException(String.valueOf(e.getMessage()));
                }
            }
        }
        return converters;
    }

    private static List<Versions> kinds(List<CompiledClass> classes, List<Conversion> converters) {
        Map<String, List<Kind<?>>> records = new LinkedHashMap<>();
        for (CompiledClass compiled : classes) {
            if (compiled.type().isAnnotationPresent(ApiKind.class)) {
                Kind<?> kind = Kind.of(compiled.type());
                records.computeIfAbsent(Versions.resourceOf(kind), resource -> new ArrayList<>())
                        .add(kind);
            }
        }
        return records.values().stream()
                .map(versions -> Versions.of(versions, converters))
                .toList();
    }

    /** Without lines, it leaves no file. */
    private static void writeLines(Path file, Stream<String> lines) throws IOException {
        String text = lines.map(line -> line + "\n").collect(Collectors.joining());
        Files.deleteIfExists(file);
        if (!text.isEmpty()) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
    }

    /** The APIResourceSchema of each kind, with that one version and no descriptions, and then the APIExport. */
    public static List<ObjectNode> documents(String export, List<Kind<?>> kinds) {
        return documents(
                export,
                kinds.stream()
                        .map(kind -> new Versions(List.of(kind), kind, List.of()))
                        .toList(),
                Descriptions.NONE);
    }

    private static List<ObjectNode> documents(String export, List<Versions> kinds, Descriptions descriptions) {
        List<ObjectNode> documents = new ArrayList<>();
        List<Export.Served> resources = new ArrayList<>();
        for (Versions versions : kinds) {
            ObjectNode schema = Schemas.of(versions, descriptions);
            Kind<?> kind = versions.stored();
            documents.add(schema);
            resources.add(new Export.Served(
                    kind.group(), kind.plural(), schema.at("/metadata/name").asString()));
        }
        List<Kind<?>> records =
                kinds.stream().flatMap(versions -> versions.all().stream()).toList();
        List<Export.Claimed> claims = records.stream()
                .flatMap(kind -> Stream.of(kind.type().getAnnotationsByType(Claim.class)))
                .map(claim -> new Export.Claimed(claim.group(), claim.resource(), "", List.of(claim.verbs())))
                .toList();
        boolean providerOnly = records.stream()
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
