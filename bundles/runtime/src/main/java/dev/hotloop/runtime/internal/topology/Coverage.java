package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.spi.Stage;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Says in which workspaces a kind is cached: those that the setting {@code workspaces} includes, and on a sharded host only
 * its share of them, unless somebody needs the kind everywhere or it is a {@link Stage}'s. Thread-safe, and takes no lock.
 */
final class Coverage {
    private final Supplier<RuntimeConfig> settings;
    /** A source appears once for each holder, so it stays until the last has released it. */
    private final List<Source> everywhere = new CopyOnWriteArrayList<>();

    private volatile Predicate<String> share = path -> false;

    Coverage(Supplier<RuntimeConfig> settings) {
        this.settings = settings;
    }

    boolean includes(Source source, String path) {
        return settings.get().workspaces().test(path)
                && (!divides(source.export()) || share.test(path) || everywhere.contains(source));
    }

    /** Whether only a share of the export's workspaces is cached. kcp cannot list one workspace of a stage on its own. */
    boolean divides(String export) {
        return settings.get().sharded() && Stage.of(export) == null;
    }

    /** @return whether anything changed */
    boolean setShare(Predicate<String> paths) {
        boolean changed = !paths.equals(share);
        share = paths;
        return changed;
    }

    void addEverywhere(Source source) {
        everywhere.add(source);
    }

    void removeEverywhere(Source source) {
        everywhere.remove(source);
    }
}
