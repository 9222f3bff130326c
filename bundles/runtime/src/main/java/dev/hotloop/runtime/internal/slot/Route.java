package dev.hotloop.runtime.internal.slot;

/** What becomes of a controller's keys in one workspace. */
sealed interface Route {
    record To(Version<?> version) implements Route {}

    /** They are kept until some code may run them. */
    record Held(String reason) implements Route {}

    /** They are not this controller's work on this host, and are not kept. */
    record Elsewhere(String reason) implements Route {}
}
