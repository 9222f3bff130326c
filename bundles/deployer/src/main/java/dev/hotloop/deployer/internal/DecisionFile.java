package dev.hotloop.deployer.internal;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps decisions in the host's home. A file that cannot be read is never overwritten. */
final class DecisionFile implements Decisions {
    record Content(List<Decision> bundles) {
        Content {
            bundles = List.copyOf(bundles);
        }
    }

    private final JsonFile<Content> file;

    DecisionFile(Path path) {
        file = new JsonFile<>(path, Content.class);
    }

    @Override
    public List<Decision> all() {
        return file.read().map(Content::bundles).orElse(List.of());
    }

    @Override
    public void put(Decision decision) {
        Map<String, Decision> byName = new LinkedHashMap<>();
        all().forEach(stored -> byName.put(stored.symbolicName(), stored));
        byName.put(decision.symbolicName(), decision);
        byName.values().removeIf(Decision::isEmpty);
        file.write(new Content(List.copyOf(byName.values())));
    }
}
