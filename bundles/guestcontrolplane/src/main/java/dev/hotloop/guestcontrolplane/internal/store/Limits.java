package dev.hotloop.guestcontrolplane.internal.store;

/**
 * The bounds of each queue.
 *
 * @param queueEvents events that wait for acknowledgement
 * @param historyEvents acknowledged events whose uri and cid are remembered
 * @param recordBytes of one record, as given
 */
public record Limits(int queueEvents, int historyEvents, int recordBytes) {
    public static final int QUEUE_EVENTS = 256;
    public static final int HISTORY_EVENTS = 1024;
    public static final int RECORD_BYTES = 32 * 1024;
}
