package dev.hotloop.contracts.kinds;

/** When a process that has ended is started again. */
public final class RestartPolicy {
    public static final String NEVER = "Never";
    public static final String ON_FAILURE = "OnFailure";
    public static final String ALWAYS = "Always";

    private RestartPolicy() {}
}
