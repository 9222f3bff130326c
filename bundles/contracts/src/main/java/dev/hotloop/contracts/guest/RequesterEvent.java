package dev.hotloop.contracts.guest;

/**
 * A record that a requester sends to its guest. The pair of {@code uri} and {@code cid} identifies it.
 *
 * @param record JSON text. It comes back as it was given, less the whitespace between tokens.
 */
public record RequesterEvent(String uri, String cid, String record) {
    public RequesterEvent {
        if (uri.isEmpty() || cid.isEmpty() || record.isEmpty()) {
            throw new IllegalArgumentException("An event needs a uri, a cid and a record, and none may be empty.");
        }
    }

    /** Leaves the record out, since it may hold secrets. */
    @Override
    public String toString() {
        return uri + " " + cid;
    }
}
