package dev.hotloop.testkit;

import java.time.Duration;
import java.util.function.UnaryOperator;

/** What a {@link FaultProxy} does to a call. */
public sealed interface Fault {
    /** Closes the connection, and the server never hears of the request. */
    record Cut() implements Fault {}

    /** Closes the connection after the server has answered, so a write is stored and its sender cannot know. */
    record DropReply() implements Fault {}

    /** Closes the connection after that many bytes of the answer's body. */
    record Truncate(int bytes) implements Fault {}

    /** Passes the request on late. */
    record Delay(Duration by) implements Fault {}

    /**
     * Answers in the server's place.
     *
     * @param retryAfter whole seconds, or zero for no such header
     */
    record Answer(int status, Duration retryAfter) implements Fault {
        public Answer(int status) {
            this(status, Duration.ZERO);
        }
    }

    /** Passes nothing on until the fault is lifted, and keeps the connection open. Also hits watches that are open. */
    record Stall() implements Fault {}

    /** Sends the answer in pieces of at most that many bytes, each on its own. Also hits watches that are open. */
    record Split(int bytes) implements Fault {
        public Split {
            if (bytes < 1) {
                throw new IllegalArgumentException("A piece has at least one byte, not " + bytes + ".");
            }
        }
    }

    /** Changes a whole answer, or each event of a watch; an empty event is dropped. Also hits watches that are open. */
    record Rewrite(UnaryOperator<String> change) implements Fault {}
}
