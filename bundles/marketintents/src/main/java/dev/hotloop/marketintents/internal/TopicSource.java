package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Request;
import java.util.Set;

/** What a mailbox needs from the controllers that fill it. Thread-safe. */
interface TopicSource {
    /** Whether this version gets the topic's objects now. */
    boolean serves(Topic topic);

    /** Has the object, or {@link Request#ALL}, reconciled by whichever version serves it next. Never blocks. */
    void requeue(Topic topic, String name);

    /** The UIDs that the server lists now. Blocks. A workspace that cannot hold the kind has none. */
    Set<String> list(Topic topic);
}
