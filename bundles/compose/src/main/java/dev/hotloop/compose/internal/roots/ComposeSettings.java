package dev.hotloop.compose.internal.roots;

import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The settings, checked.
 *
 * @param workers zero for the runtime's default
 * @param resync zero for none
 * @param exempt entries of the form {@code Kind.key}, where the kind may be {@code *}
 */
public record ComposeSettings(String stateRoot, int workers, Duration resync, Set<String> exempt) {
    public ComposeSettings {
        stateRoot = stateRoot.trim().replaceFirst("/+$", "");
        exempt = Set.copyOf(exempt);
    }

    /** The spec keys that others may set on a child of that kind. */
    Set<String> exemptOf(String kind) {
        return exempt.stream()
                .filter(entry -> entry.startsWith(kind + ".") || entry.startsWith("*."))
                .map(entry -> entry.substring(entry.indexOf('.') + 1))
                .collect(Collectors.toSet());
    }
}
