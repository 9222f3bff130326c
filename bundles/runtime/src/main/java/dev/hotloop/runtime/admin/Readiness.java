package dev.hotloop.runtime.admin;

/**
 * Whether one version of a controller could take work now. Being disabled or standing by makes no difference.
 *
 * @param detail for people: what it waits for or why it was rejected, else empty
 */
public record Readiness(String controller, String symbolicName, long bundleId, Phase phase, String detail) {
    /** After the bundle's short name, it is the {@code controller} that stands for all webhooks of a version. */
    public static final String WEBHOOKS = "/webhooks";

    public enum Phase {
        /** Every kind that it watches is served. */
        READY,
        /** It waits for the server or a kind, and no other version of the controller waits for the same. */
        WAITING,
        /** It waits for what another version waits for too, as in an outage. */
        WAITING_WITH_OTHERS,
        /** It could not be registered. */
        REJECTED
    }
}
