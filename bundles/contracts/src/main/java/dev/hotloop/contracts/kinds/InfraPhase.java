package dev.hotloop.contracts.kinds;

/** The phases of an {@link Infra} or {@link EphemeralInfra}. */
public final class InfraPhase {
    public static final String PENDING = "Pending";
    public static final String STAGED = "Staged";
    public static final String DEPLOYING = "Deploying";
    public static final String DEPLOYED = "Deployed";
    public static final String RELEASING = "Releasing";
    public static final String RELEASED = "Released";
    public static final String DEGRADED = "Degraded";
    public static final String ENDING = "Ending";
    public static final String DELETING = "Deleting";
    public static final String ENDED = "Ended";

    private InfraPhase() {}
}
