package dev.hotloop.sandbox.internal;

/** A backend's programs are not available. Another backend may be. */
public final class Unavailable extends Exception {
    private final String remedy;

    public Unavailable(String cause, String remedy) {
        super(cause);
        this.remedy = remedy;
    }

    public String remedy() {
        return remedy;
    }
}
