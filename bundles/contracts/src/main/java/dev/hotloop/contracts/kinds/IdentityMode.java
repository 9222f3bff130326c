package dev.hotloop.contracts.kinds;

/** How a market identity signs in. */
public final class IdentityMode {
    public static final String OAUTH_QR = "oauthQr";
    public static final String OAUTH_BROWSER = "oauthBrowser";
    public static final String PDS_ACCOUNT = "pdsAccount";
    public static final String LOCAL_REPO = "localRepo";
    public static final String OAUTH_DELEGATED = "oauthDelegated";
    public static final String OAUTH_SESSION_PROXY = "oauthSessionProxy";

    private IdentityMode() {}
}
