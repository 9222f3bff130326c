package dev.hotloop.contracts.kinds;

/** What a contract rents. */
public final class ComputeKind {
    public static final String VM = "vm";
    public static final String DENO = "deno";

    private ComputeKind() {}
}
