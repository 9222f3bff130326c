package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.admin.Trial;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Judges a new version's webhooks. It fails once they have thrown on {@link Trial.Options#failures} reviews that the
 * earlier version could answer, in at least {@link Trial.Options#percent} of the workspaces that asked. So one tenant
 * among many cannot cause a rollback. Thread-safe.
 */
public final class WebhookTrial {
    private final Trial.Options options;
    private final Set<String> asked = new HashSet<>();
    private final Set<String> failed = new HashSet<>();
    private int failures;
    private Trial.@Nullable Failure verdict;

    WebhookTrial(Trial.Options options) {
        this.options = options;
    }

    /** The id of the version to compare with. */
    public long earlier() {
        return options.earlier().get(0);
    }

    public synchronized void asked(String cluster) {
        asked.add(cluster);
    }

    /** @param reason a clause that starts with "it" */
    public synchronized void failedAlone(String cluster, String reason) {
        failed.add(cluster);
        failures++;
        if (verdict == null
                && failures >= options.failures()
                && 100L * failed.size() >= (long) options.percent() * asked.size()) {
            verdict = new Trial.Failure(earlier(), reason + ", where the earlier version did not");
        }
    }

    long bundleId() {
        return options.bundleId();
    }

    public synchronized Trial.@Nullable Failure failure() {
        return verdict;
    }
}
