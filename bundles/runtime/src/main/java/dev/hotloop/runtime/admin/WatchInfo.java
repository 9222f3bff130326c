package dev.hotloop.runtime.admin;

/**
 * One list and watch: a kind at one endpoint of an export.
 *
 * @param state {@code listing}, {@code watching} or {@code retrying}
 * @param objects how many are cached, or have arrived so far in the first list
 * @param lists how often it has listed
 * @param detail the last error while it is retrying, else empty
 */
public record WatchInfo(
        String export, String kind, String endpoint, String state, int objects, long lists, String detail) {}
