package dev.hotloop.contracts.kinds;

/** The APIExports that serve the kinds. */
public final class Exports {
    public static final String APPLICATIONS = "applications";
    public static final String ATPROTO_IDENTITIES = "atprotoidentities";
    public static final String CLUSTERS = "clusters";
    public static final String COMPUTE_CONTRACTS = "computecontracts";
    public static final String COMPUTE_VMS = "computevms";
    public static final String EXPOSURES = "exposures";
    public static final String HOST_PROCESSES = "hostprocesses";
    public static final String MARKET_IDENTITIES = "marketidentities";
    public static final String POLICY = "policy";

    private Exports() {}
}
