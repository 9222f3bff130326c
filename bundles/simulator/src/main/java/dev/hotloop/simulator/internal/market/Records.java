package dev.hotloop.simulator.internal.market;

import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.StrongRef;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/** The market's records. Their addresses follow from what they are about, so making one twice gives the same. */
final class Records {
    private static final int HASH_LENGTH = 20;

    private Records() {}

    /** @param ref its key is the UID of the contract */
    record Rfp(StrongRef ref, String requester) {}

    /** @param ref its key is the name of the Bid */
    record Offer(StrongRef ref, StrongRef rfp, String bidder, String kind) {}

    record Accept(StrongRef ref, StrongRef bid, int cpus, String mem) {}

    /**
     * News of a guest, for its requester.
     *
     * @param text the address, or the reason for a termination
     */
    record Event(Type type, String text, List<ComputeVM.HostKey> hostKeys) {
        enum Type {
            ADDRESS,
            HOST_KEYS,
            SECRETS_APPLIED,
            TERMINATED
        }

        static Event of(Type type, String text) {
            return new Event(type, text, List.of());
        }
    }

    static StrongRef ref(String author, String collection, String key) {
        String uri = "at://" + author + "/computer.socialweb.simulator." + collection + "/" + key;
        return new StrongRef(uri, "simulated" + hash(uri));
    }

    static String keyOf(String uri) {
        return uri.substring(uri.lastIndexOf('/') + 1);
    }

    /** Twenty hex digits. */
    static String hash(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                .toString()
                .replace("-", "")
                .substring(0, HASH_LENGTH);
    }
}
