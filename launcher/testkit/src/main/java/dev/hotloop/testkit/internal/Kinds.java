package dev.hotloop.testkit.internal;

import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.manifests.generator.Generator;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.conversion.Conversions;
import dev.hotloop.runtime.spi.Conversion;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The exports and kinds that one test's servers have. It only grows. Thread-safe. */
public final class Kinds {
    /** What a jar or a class declares. */
    private record Declared(List<Export> exports, List<ServedKind> kinds, List<Conversion> conversions) {}

    /** By the path of a jar or classes folder, or by class. Kept for all tests, since reading them is slow. */
    private static final Map<Object, Declared> DECLARED = new ConcurrentHashMap<>();

    private final Map<String, Export> exports = new ConcurrentSkipListMap<>();
    private final Map<String, ServedKind> byPath = new ConcurrentHashMap<>();
    /** By the kind's id. */
    private final Map<String, Set<Conversion>> conversions = new ConcurrentHashMap<>();

    /** Adds what {@code hotloop install} would find in the jar, or classes folder, that holds the class. */
    public void addJarOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        try {
            if (source != null) {
                Path jar = Path.of(source.getLocation().toURI());
                add(DECLARED.computeIfAbsent(jar, same -> inJar(jar, type.getClassLoader())), false);
            }
        } catch (URISyntaxException e) {
            throw new IllegalStateException("The jar of " + type.getName() + " cannot be found", e);
        }
    }

    /** A class counts before its jar's manifests, which an IDE does not write again. */
    public void add(Kind<?> kind) {
        if (kind.type().isAnnotationPresent(ApiKind.class)) {
            addJarOf(kind.type());
            add(DECLARED.computeIfAbsent(kind.type(), same -> generated(Kind.of(kind.type()))), true);
        } else {
            ApiResource resource = ApiResource.of(kind);
            if (BuiltInKinds.find(resource.group(), resource.version(), resource.plural())
                    .isEmpty()) {
                byPath.computeIfAbsent(resource.path(""), path -> ServedKind.withoutSchema(kind));
            }
        }
    }

    /** Serves both versions. */
    public void add(Conversion conversion) {
        add(conversion.older());
        add(conversion.newer());
        addWay(conversion);
    }

    /** The object as that version shows it. Versions that no converter joins are taken to have the same shape. */
    ObjectNode as(ServedKind kind, ObjectNode object) {
        String wanted = kind.resource().apiVersion();
        String stored = object.path("apiVersion").asString(wanted);
        if (stored.equals(wanted)) {
            return object;
        }
        Set<Conversion> ways = conversions.get(kind.id());
        Conversions converter = ways == null ? null : new Conversions(List.copyOf(ways));
        ObjectNode copy = object.deepCopy();
        try {
            return converter != null && converter.has(stored) && converter.has(wanted)
                    ? converter.convert(copy, wanted)
                    : copy.put("apiVersion", wanted);
        } catch (ApiException.Invalid e) {
            throw new Refusal(500, "InternalError", String.valueOf(e.getMessage()));
        }
    }

    static JsonNode openApiOf(Kind<?> kind) {
        return generated(kind).kinds.get(0).openApi();
    }

    /** @throws IllegalArgumentException unless its export serves or claims the kind */
    public void requireReachable(Kind<?> kind) {
        Export export = exports.get(kind.export());
        if (export == null) {
            throw new IllegalArgumentException("No known kind has the export '" + kind.export()
                    + "'. Correct its name, or name one of its kinds in FakeHost.kinds(...).");
        }
        String id = ApiResource.of(kind).toString();
        if (export.schemaOf(id).isEmpty() && export.claimOn(id).isEmpty()) {
            String group = kind.group().isEmpty() ? "" : "group = \"" + kind.group() + "\", ";
            throw new IllegalArgumentException("The export '" + kind.export() + "' does not claim " + kind
                    + ". Add @Claim(" + group + "resource = \"" + kind.plural()
                    + "\") beside @ApiKind or, if the export serves it, name its class in FakeHost.kinds(...).");
        }
    }

    List<Export> exports() {
        return List.copyOf(exports.values());
    }

    ServedKind find(String group, String version, String plural) {
        ServedKind known = byPath.get(new ApiResource(group, version, "", plural).path(""));
        return known != null
                ? known
                : BuiltInKinds.find(group, version, plural).orElseThrow(() -> unknown(plural + "." + group));
    }

    /** @throws IllegalArgumentException if there is none */
    ServedKind named(String apiVersion, String name) {
        return Stream.concat(byPath.values().stream(), BuiltInKinds.like(name))
                .filter(kind -> kind.resource().apiVersion().equals(apiVersion)
                        && kind.resource().kind().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        unknown(name + " of " + apiVersion).getMessage()));
    }

    ObjectNode openApi(String group, String version) {
        List<ObjectNode> schemas = new ArrayList<>();
        if (new ApiResource(group, version, "", "").builtIn()) {
            schemas.add(ServedKind.anyObject(group, version, BuiltInKinds.names()));
        }
        byPath.values().stream().filter(kind -> kind.isIn(group, version)).forEach(kind -> schemas.add(kind.openApi()));
        if (schemas.isEmpty()) {
            throw unknown(group + "/" + version);
        }
        return ServedKind.document(schemas);
    }

    private static Refusal unknown(String what) {
        return new Refusal(400, "BadRequest", "FakeHost does not know " + what + ". Name its class in kinds(...)");
    }

    private void add(Declared declared, boolean replace) {
        declared.exports.forEach(export -> exports.merge(export.name(), export, Export::and));
        declared.kinds.forEach(
                kind -> byPath.merge(kind.resource().path(""), kind, (known, next) -> replace ? next : known));
        declared.conversions.forEach(this::addWay);
    }

    private void addWay(Conversion conversion) {
        conversions
                .computeIfAbsent(conversion.resource(), id -> new CopyOnWriteArraySet<>())
                .add(conversion);
    }

    private static List<Conversion> conversionsIn(Path jar, ClassLoader loader) {
        try (FileSystem zip = Files.isDirectory(jar) ? null : FileSystems.newFileSystem(jar)) {
            Path file = (zip == null ? jar : zip.getPath("/")).resolve(Conversion.FILE);
            return Files.exists(file) ? Conversion.read(Files.readString(file), loader) : List.of();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("The converters of " + jar + " cannot be made. Build it again.", e);
        }
    }

    private static Declared inJar(Path jar, ClassLoader loader) {
        Manifests manifests = Manifests.in(List.of(jar));
        return new Declared(
                manifests.exports().stream().map(manifests::export).toList(),
                manifests.schemas().stream()
                        .flatMap(schema -> ServedKind.allOf(schema).stream())
                        .toList(),
                conversionsIn(jar, loader));
    }

    private static Declared generated(Kind<?> kind) {
        List<ObjectNode> schemaAndExport = Generator.documents(kind.export(), List.of(kind));
        return new Declared(
                List.of(Export.of(schemaAndExport.get(1))), ServedKind.allOf(schemaAndExport.get(0)), List.of());
    }
}
