package dev.hotloop.runtime.internal.webhook;

/** A bundle's code for one path. All of a path's webhooks run in turn on the same {@link Review}. Thread-safe. */
public interface Webhook {
    /** See {@link dev.hotloop.runtime.admin.Webhooks}. */
    String path();

    /** The export through which it reads. Empty for a conversion, which has no workspace. */
    default String export() {
        return "";
    }

    /** Accepts by returning. Any exception refuses. */
    void answer(Review review) throws Exception;
}
