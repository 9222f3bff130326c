package dev.hotloop.contracts.kinds;

/** The API groups. Each has the one version {@code v1alpha1}. */
public final class Groups {
    public static final String MAIN = "socialweb.computer";
    public static final String EXPOSURE = "exposure.socialweb.computer";
    public static final String POLICY = "policy.socialweb.computer";

    private Groups() {}
}
