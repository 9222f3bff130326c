package dev.hotloop.framework;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.osgi.service.feature.ID;

/**
 * The features and bundles that came with Hotloop, in a checkout or in the unpacked distribution. Immutable. Every
 * failure is a {@link HostException}.
 */
public final class Catalog {
    /** The feature that every host starts with. */
    public static final String CORE = "core";

    /** The feature with the deployer, the shell, metrics and probes. */
    public static final String BASE = "base";

    private final Path root;
    private final SortedMap<String, Feature> features;

    private Catalog(Path root, SortedMap<String, Feature> features) {
        this.root = root;
        this.features = features;
    }

    /** Uses the system property {@code hotloop.root}, which the script sets, or else looks above the working directory. */
    public static Catalog find() {
        String named = System.getProperty("hotloop.root");
        if (named != null) {
            return at(Path.of(named));
        }
        return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
                .filter(directory -> Files.isRegularFile(directory.resolve("features/" + CORE + Feature.SUFFIX)))
                .findFirst()
                .map(Catalog::at)
                .orElseThrow(() -> new HostException("cannot find features/; set the system property hotloop.root"));
    }

    /** The catalog whose {@code features/} and {@code bundles/} lie in this directory. */
    public static Catalog at(Path root) {
        Path directory = root.resolve("features");
        SortedMap<String, Feature> features = new TreeMap<>();
        try (Stream<Path> files = Files.list(directory)) {
            files.filter(file -> file.toString().endsWith(Feature.SUFFIX))
                    .map(Feature::read)
                    .forEach(feature -> features.put(feature.name(), feature));
        } catch (IOException e) {
            throw new HostException("cannot read the features in " + directory + "; unpack Hotloop again", e);
        }
        return new Catalog(root.toAbsolutePath().normalize(), features);
    }

    /** The top of the checkout or distribution. */
    public Path root() {
        return root;
    }

    /** The feature that is used where a command names none: the one in the category {@code default}, else the base. */
    public String defaultFeature() {
        List<String> names = features.values().stream()
                .filter(Feature::isDefault)
                .map(Feature::name)
                .toList();
        if (names.size() > 1) {
            throw new HostException("the features " + String.join(" and ", names)
                    + " have the category default; remove it from all but one");
        }
        return names.isEmpty() ? BASE : names.get(0);
    }

    /** The provider workspace where a command names none: the default feature's variable {@code provider}, else root. */
    public String defaultProvider() {
        return Objects.toString(feature(defaultFeature()).variables().get("provider"), "root");
    }

    /** The lines of a feature's text extension. Empty if there is no such feature or extension. */
    public List<String> text(String feature, String extension) {
        return features.containsKey(feature) ? feature(feature).texts().getOrDefault(extension, List.of()) : List.of();
    }

    /** One of Hotloop's own bundles, by its short name. */
    public Path jar(String name) {
        return existing(name + ".jar", root.resolve("bundles").resolve(name).resolve("target"));
    }

    /** The bundles of these features and of those they include, in the order in which they start. */
    public List<Path> jars(Collection<String> names) {
        return withIncludes(names).stream()
                .flatMap(feature -> feature.bundles().stream())
                .map(this::jar)
                .distinct()
                .toList();
    }

    Path jar(ID bundle) {
        return bundle.getGroupId().equals("dev.hotloop")
                ? jar(bundle.getArtifactId())
                : existing(
                        bundle.getArtifactId() + "-" + bundle.getVersion() + ".jar",
                        root.resolve("features/target/bundles"));
    }

    Map<String, Feature> features() {
        return features;
    }

    /** Each feature once, after those that it includes. */
    List<Feature> withIncludes(Collection<String> names) {
        List<Feature> ordered = new ArrayList<>();
        collect(names, new HashSet<>(), ordered);
        return ordered;
    }

    private void collect(Collection<String> names, Set<String> seen, List<Feature> ordered) {
        for (String name : names) {
            if (seen.add(name)) {
                collect(feature(name).includes(), seen, ordered);
                ordered.add(feature(name));
            }
        }
    }

    private Feature feature(String name) {
        Feature feature = features.get(name);
        if (feature == null) {
            throw new HostException(
                    "there is no feature '" + name + "'; choose from " + String.join(", ", features.keySet()));
        }
        return feature;
    }

    private Path existing(String fileName, Path directoryInCheckout) {
        boolean checkout = Files.exists(root.resolve("features/pom.xml"));
        Path jar = (checkout ? directoryInCheckout : root.resolve("bundles")).resolve(fileName);
        if (!Files.isRegularFile(jar)) {
            String remedy = checkout
                    ? "list it in features/pom.xml, in the same version, and run 'mvn package'"
                    : "put it there, or unpack Hotloop again";
            throw new HostException("the bundle " + jar + " is missing; " + remedy);
        }
        return jar;
    }
}
