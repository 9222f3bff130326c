package dev.hotloop.sandbox.internal;

/** A backend's programs cannot be had. Another backend may still do. */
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
