package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Untyped;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The kinds for which fabric8 has a model, and the two of kcp that the runtime watches. Thread-safe. */
final class BuiltInKinds {
    static final ServedKind BINDING = ofKcp("v1alpha2", "APIBinding", "apibindings");
    static final ServedKind SLICE = ofKcp("v1alpha1", "APIExportEndpointSlice", "apiexportendpointslices");

    /** A {@code ServiceLoader} would load all these classes, which takes longer than many tests. */
    private static final List<String> CLASSES = classNames();

    private static final Map<List<String>, Optional<ServedKind>> FOUND = new ConcurrentHashMap<>();

    static final ServedKind NAMESPACE = find("", "v1", "namespaces").orElseThrow();

    private BuiltInKinds() {}

    static Optional<ServedKind> find(String group, String version, String plural) {
        return FOUND.computeIfAbsent(
                List.of(group, version, plural),
                same -> Stream.concat(Stream.of(BINDING, SLICE), like(plural))
                        .filter(kind -> kind.isIn(group, version)
                                && kind.resource().plural().equals(plural))
                        .findFirst());
    }

    /** Of all groups. */
    static List<String> names() {
        return CLASSES.stream().map(BuiltInKinds::simpleName).distinct().toList();
    }

    /** The models that may have that name or plural. A name's last letter can change, as in {@code NetworkPolicy}. */
    static Stream<ServedKind> like(String word) {
        return CLASSES.stream()
                .filter(name -> word.regionMatches(
                        true, 0, simpleName(name), 0, simpleName(name).length() - 1))
                .<Class<?>>map(BuiltInKinds::load)
                .filter(HasMetadata.class::isAssignableFrom)
                .map(type -> ServedKind.withoutSchema(Kind.of(type)));
    }

    private static ServedKind ofKcp(String version, String name, String plural) {
        return ServedKind.withoutSchema(new Kind<>("apis.kcp.io", version, name, plural, false, "", Untyped.class));
    }

    private static String simpleName(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, KubernetesResource.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<String> classNames() {
        List<String> names = new ArrayList<>();
        try {
            for (URL list : Collections.list(KubernetesResource.class
                    .getClassLoader()
                    .getResources("META-INF/services/" + KubernetesResource.class.getName()))) {
                try (InputStream in = list.openStream()) {
                    new String(in.readAllBytes(), StandardCharsets.UTF_8)
                            .lines()
                            .filter(line -> line.startsWith("io.fabric8."))
                            .forEach(names::add);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return names;
    }
}
