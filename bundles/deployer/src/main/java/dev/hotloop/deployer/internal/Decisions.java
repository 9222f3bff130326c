package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The decisions in the host's home. One is stored only once its version has come up, so what is stored is always safe to
 * start from. A file that cannot be read is never overwritten. Any thread may read. Failures are {@link DeployException}s.
 */
final class Decisions {
    record Content(List<Decision> bundles) {
        Content {
            bundles = List.copyOf(bundles);
        }
    }

    private final JsonFile<Content> file;

    Decisions(Path path) {
        file = new JsonFile<>(path, Content.class);
    }

    /** In the order in which the bundles were first deployed, which puts a library before its users. */
    List<Decision> all() {
        return file.read().map(Content::bundles).orElse(List.of());
    }

    Decision of(String symbolicName) {
        return all().stream()
                .filter(decision -> decision.symbolicName().equals(symbolicName))
                .findFirst()
                .orElseGet(() -> Decision.none(symbolicName));
    }

    /** Replaces the bundle's decision atomically. An empty one is removed. */
    void put(Decision decision) {
        Map<String, Decision> byName = new LinkedHashMap<>();
        all().forEach(stored -> byName.put(stored.symbolicName(), stored));
        byName.put(decision.symbolicName(), decision);
        byName.values().removeIf(Decision::isEmpty);
        file.write(new Content(List.copyOf(byName.values())));
    }
}
