package dev.hotloop.contracts.kinds;

/**
 * Names one version of an AT Protocol record.
 *
 * @param uri The record's at:// address.
 * @param cid The hash of its content.
 */
public record StrongRef(String uri, String cid) implements StrongRefWithers {
    public static final StrongRef EMPTY = StrongRefWithers.empty();
}
