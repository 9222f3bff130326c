package dev.hotloop.contracts.kinds;

/** The ways to reach a guest. */
public final class NetKind {
    public static final String IROH = "iroh";
    public static final String HTTPS = "https";
    public static final String WEBRTC = "webrtc";

    private NetKind() {}
}
