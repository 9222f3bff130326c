package dev.hotloop.runtime.internal.routing;

/** What becomes of a controller's keys in one workspace. */
public sealed interface Route {
    /** Why they do not run, for people; empty if they do. */
    String reason();

    record To(VersionId version) implements Route {
        @Override
        public String reason() {
            return "";
        }
    }

    /** They stay queued until some version may run them. */
    record Held(String reason) implements Route {}

    /** They are not this controller's work on this host, and are dropped. */
    record Elsewhere(String reason) implements Route {}
}
