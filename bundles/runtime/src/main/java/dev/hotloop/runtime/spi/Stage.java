package dev.hotloop.runtime.spi;

import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Untyped;
import org.jspecify.annotations.Nullable;

/**
 * The workspaces of one WorkspaceType while they wait for its initializer, or for its terminator. kcp serves them at a
 * virtual workspace, as it does those that bind an export. So the runtime treats a stage as an export, named as in
 * {@code initializing:team}, which a workspace binds for as long as it is in that stage.
 *
 * @param type the name of a WorkspaceType in the provider workspace
 */
public record Stage(Phase phase, String type) {
    public enum Phase {
        INITIALIZING("initializing", "initializer"),
        TERMINATING("terminating", "terminator");

        /** As in the name of its export, in {@code @Uses}, and in the status of a WorkspaceType. */
        public final String word;
        /** As in the spec of a WorkspaceType. Its plural is the list in the status of a LogicalCluster. */
        public final String role;

        Phase(String word, String role) {
            this.word = word;
            this.role = role;
        }
    }

    /** Null for a real export, whose name has no colon. */
    public static @Nullable Stage of(String export) {
        int colon = export.indexOf(':');
        if (colon >= 0) {
            for (Phase phase : Phase.values()) {
                if (phase.word.equals(export.substring(0, colon))) {
                    return new Stage(phase, export.substring(colon + 1));
                }
            }
        }
        return null;
    }

    public String export() {
        return phase.word + ":" + type;
    }

    /** The only kind that can be watched there. Each workspace has one, named {@code cluster}. */
    public Kind<Untyped> kind() {
        if (!type.matches("[a-z]([a-z0-9-]*[a-z0-9])?")) {
            throw new IllegalArgumentException("'" + type
                    + "' cannot name a WorkspaceType. Give the name of one in the provider workspace, without a path.");
        }
        return new Kind<>(
                "core.kcp.io", "v1alpha1", "LogicalCluster", "logicalclusters", false, export(), Untyped.class);
    }

    /** The start of the annotation that declares it, such as {@code @Uses(initializing = "team"}. */
    public String declaration() {
        return "@Uses(" + phase.word + " = \"" + type + "\"";
    }

    /** @throws IllegalArgumentException if the controller has an option that cannot work in a stage */
    public void check(ControllerSpec<?> spec) {
        String start = "Controller " + spec.name() + " is a workspace " + phase.role + ", so ";
        if (!spec.finalizer().isEmpty() || spec.gone() != null) {
            throw new IllegalArgumentException(
                    start + "it has no finalizer and no gone. Clean up with Definition.terminator.");
        }
        if (!spec.ownedElsewhere().isEmpty()) {
            throw new IllegalArgumentException(start + "its children on another cluster would be deleted as soon as it"
                    + " is done. Create an object in the workspace, and let that object's controller own them.");
        }
        for (ControllerSpec.Watch<?> watch : spec.watches()) {
            if (watch.kind().export().equals(export())) {
                throw new IllegalArgumentException(start + "kcp lets it watch " + watch.kind()
                        + " only through an export. Use watchesIn, or return Result.waiting.");
            }
        }
    }
}
