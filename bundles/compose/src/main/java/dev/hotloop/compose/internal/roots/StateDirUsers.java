package dev.hotloop.compose.internal.roots;

import dev.hotloop.runtime.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which roots have a component in which state directory. The passes fill it, so it starts empty. Thread-safe. */
final class StateDirUsers {
    /** The time that the passes get, from the first one, to report every root. */
    static final Duration FILL_TIME = Duration.ofSeconds(30);

    private record User(String kind, String cluster, String name) {}

    private record Usage(Set<String> directories, Runnable wake, boolean everShared) {}

    /**
     * @param shared those of the root's directories that another root uses too
     * @param certain false while such a root may only be waiting for its first pass
     */
    record Answer(Set<String> shared, boolean certain) {}

    private final Map<String, Set<User>> byDirectory = new HashMap<>();
    private final Map<User, Usage> byUser = new HashMap<>();
    private @Nullable Instant filled;

    /**
     * Replaces the root's directories.
     *
     * @param wake queues the root. It is called when one of its directories becomes shared, or stops being so.
     */
    synchronized Answer use(String kind, Request root, Set<String> directories, Runnable wake, Instant now) {
        Instant fillEnd = filled == null ? now.plus(FILL_TIME) : filled;
        filled = fillEnd;
        User user = new User(kind, root.cluster(), root.name());
        boolean sharedBefore = replace(user, directories);
        Set<String> shared = directories.stream()
                .filter(directory ->
                        byDirectory.getOrDefault(directory, Set.of()).size() > 1)
                .collect(Collectors.toSet());
        boolean everShared = sharedBefore || !shared.isEmpty();
        byUser.put(user, new Usage(directories, wake, everShared));
        return new Answer(shared, everShared || !now.isBefore(fillEnd));
    }

    synchronized void forget(String kind, Request root) {
        replace(new User(kind, root.cluster(), root.name()), Set.of());
    }

    /** Takes the user's entry out of {@link #byUser}, and returns whether it ever shared a directory. */
    private boolean replace(User user, Set<String> directories) {
        Usage before = byUser.remove(user);
        Set<String> changed = new HashSet<>(directories);
        for (String old : before == null ? Set.<String>of() : before.directories()) {
            if (!changed.remove(old)) {
                changed.add(old);
            }
        }
        for (String directory : changed) {
            Set<User> users = byDirectory.computeIfAbsent(directory, absent -> new HashSet<>());
            users.remove(user);
            if (users.size() == 1) {
                Objects.requireNonNull(byUser.get(users.iterator().next()))
                        .wake()
                        .run();
            }
            if (directories.contains(directory)) {
                users.add(user);
            } else if (users.isEmpty()) {
                byDirectory.remove(directory);
            }
        }
        return before != null && before.everShared();
    }
}
