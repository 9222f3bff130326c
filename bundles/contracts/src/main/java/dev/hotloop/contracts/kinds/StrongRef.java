package dev.hotloop.contracts.kinds;

/** Names one version of an AT Protocol record. */
public record StrongRef(String uri, String cid) implements StrongRefWithers {
    public static final StrongRef EMPTY = StrongRefWithers.empty();
}
