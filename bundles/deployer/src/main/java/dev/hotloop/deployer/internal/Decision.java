package dev.hotloop.deployer.internal;

import dev.hotloop.runtime.Workspaces;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which jars of one bundle are wanted. Jars are named by their SHA-256, so a decision says nothing of one host's files.
 *
 * @param jars the deployed jars, the current one last. With none, the distribution's version runs.
 * @param standalone whether the bundle was new to the host, and so starts even if no feature asks for it
 */
record Decision(
        String symbolicName, List<String> jars, @Nullable Canary canary, boolean standalone) {
    private static final int JARS_KEPT = 10;

    record Canary(String jar, List<String> workspaces) {
        Canary {
            requireHash(jar);
            workspaces = new Workspaces(workspaces).patterns();
        }

        Workspaces where() {
            return new Workspaces(workspaces);
        }
    }

    Decision {
        Objects.requireNonNull(symbolicName);
        jars = List.copyOf(jars);
        jars.forEach(Decision::requireHash);
    }

    static Decision none(String symbolicName) {
        return new Decision(symbolicName, List.of(), null, false);
    }

    boolean isEmpty() {
        return jars.isEmpty() && canary == null;
    }

    Optional<String> current() {
        return jars.isEmpty() ? Optional.empty() : Optional.of(jars.get(jars.size() - 1));
    }

    Stream<String> allJars() {
        return Stream.concat(jars.stream(), Stream.ofNullable(canary).map(Canary::jar));
    }

    /** Ends any canary. Deploying the current jar again adds no step for a rollback to take. */
    Decision deploying(String jar) {
        List<String> longer = current().equals(Optional.of(jar))
                ? jars
                : Stream.concat(jars.stream(), Stream.of(jar)).toList();
        return new Decision(
                symbolicName, longer.subList(Math.max(0, longer.size() - JARS_KEPT), longer.size()), null, standalone);
    }

    Decision rolledBack() {
        return new Decision(symbolicName, jars.subList(0, jars.size() - 1), null, standalone);
    }

    Decision withCanary(@Nullable Canary other) {
        return new Decision(symbolicName, jars, other, standalone);
    }

    Decision asStandalone() {
        return new Decision(symbolicName, jars, canary, true);
    }

    private static void requireHash(String jar) {
        if (!jar.matches("[0-9a-f]{64}")) {
            throw new IllegalArgumentException(jar + " is not a SHA-256");
        }
    }
}
