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
 * @param probation null unless the latest version can be rolled back by itself. A change of jars ends it.
 */
record Decision(
        String symbolicName,
        List<String> jars,
        @Nullable Canary canary,
        boolean standalone,
        @Nullable Probation probation) {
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
        return new Decision(symbolicName, List.of(), null, false, null);
    }

    boolean isEmpty() {
        return jars.isEmpty() && canary == null;
    }

    Optional<String> current() {
        return jars.isEmpty() ? Optional.empty() : Optional.of(jars.get(jars.size() - 1));
    }

    Stream<String> allJars() {
        return Stream.of(
                        jars.stream(),
                        Stream.ofNullable(canary).map(Canary::jar),
                        Stream.ofNullable(probation).flatMap(stored -> stored.earlier().stream()))
                .flatMap(hashes -> hashes);
    }

    /** Ends any canary. Deploying the current jar again adds no step for a rollback to take. */
    Decision deploying(String jar) {
        List<String> longer = current().equals(Optional.of(jar))
                ? jars
                : Stream.concat(jars.stream(), Stream.of(jar)).toList();
        return new Decision(
                symbolicName,
                longer.subList(Math.max(0, longer.size() - JARS_KEPT), longer.size()),
                null,
                standalone,
                null);
    }

    Decision rolledBack() {
        return new Decision(symbolicName, jars.subList(0, jars.size() - 1), null, standalone, null);
    }

    /**
     * Goes back to the first of a probation's earlier jars. If there are more, that one was on probation itself, and is so
     * again.
     */
    Decision backTo(List<String> earlier, long now) {
        String jar = earlier.get(0);
        List<String> rest = earlier.subList(1, earlier.size());
        Decision shorter =
                new Decision(symbolicName, jars.subList(0, jars.lastIndexOf(jar) + 1), null, standalone, null);
        return (jar.equals(Probation.UNDEPLOYED) ? shorter : shorter.deploying(jar))
                .with(rest.isEmpty() ? null : Probation.beginning(rest, true, now));
    }

    /** A main version whose probation the canary's had replaced is on probation again. */
    Decision withoutCanary(long now) {
        return canary == null ? this : probation == null ? withCanary(null) : backTo(probation.earlier(), now);
    }

    Decision with(@Nullable Probation other) {
        return new Decision(symbolicName, jars, canary, standalone, other);
    }

    Decision withCanary(@Nullable Canary other) {
        return new Decision(symbolicName, jars, other, standalone, null);
    }

    Decision asStandalone() {
        return new Decision(symbolicName, jars, canary, true, probation);
    }

    static void requireHash(String jar) {
        if (!jar.matches("[0-9a-f]{64}")) {
            throw new IllegalArgumentException(jar + " is not a SHA-256");
        }
    }
}
