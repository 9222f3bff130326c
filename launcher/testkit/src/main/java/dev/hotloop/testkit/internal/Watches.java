package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Streams a storage's changes, and knows whether the runtime has taken them all in. A watch's thread tells the cache's
 * listeners of an event before it reads on, so it has caught up when it waits here at the latest version. Thread-safe.
 */
final class Watches {
    private static final String WATCH_THREAD = "hotloop-watch-";
    private static final int BUSY = -1;

    private final Storage storage;
    /** The version at which each of the runtime's watch threads waits. Guarded by the storage. */
    private final Map<Thread, Integer> waitsAt = new HashMap<>();

    Watches(Storage storage) {
        this.storage = storage;
    }

    /** Call this for a list too: its thread is behind until it has begun to watch. */
    void noteReader() {
        note(BUSY);
    }

    boolean caughtUp() {
        synchronized (storage) {
            waitsAt.keySet().removeIf(thread -> !thread.isAlive());
            return waitsAt.values().stream().allMatch(version -> version == storage.version());
        }
    }

    /** The events after that version. The stream ends only when it is closed, or its reader is interrupted. */
    InputStream open(Address collection, UnaryOperator<ObjectNode> inVersion, Predicate<JsonNode> selector, int since) {
        return new InputStream() {
            private int version = since;
            private boolean closed;
            private InputStream line = InputStream.nullInputStream();

            @Override
            public int read() throws IOException {
                return fill() ? line.read() : -1;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                return fill() ? line.read(buffer, offset, length) : -1;
            }

            @Override
            public void close() {
                synchronized (storage) {
                    closed = true;
                    storage.notifyAll();
                }
            }

            private boolean fill() throws IOException {
                synchronized (storage) {
                    while (!closed && line.available() == 0) {
                        if (version >= storage.version()) {
                            awaitChange(version);
                        } else {
                            offer(storage.changeAfter(version++));
                        }
                    }
                    return !closed;
                }
            }

            private void offer(Storage.Change change) {
                ObjectNode before = selected(change.address(), change.before());
                ObjectNode after = selected(change.address(), change.after());
                if (after != null) {
                    send(before == null ? "ADDED" : "MODIFIED", after);
                } else if (before != null) {
                    ObjectNode last = before.deepCopy();
                    last.withObjectProperty("metadata").put("resourceVersion", String.valueOf(version));
                    send("DELETED", last);
                }
            }

            private @Nullable ObjectNode selected(Address address, @Nullable ObjectNode object) {
                ObjectNode shown = object != null && collection.covers(address) ? inVersion.apply(object) : null;
                return shown != null && selector.test(shown) ? shown : null;
            }

            private void send(String type, ObjectNode object) {
                JsonNode event = Json.object().put("type", type).set("object", object);
                line = new ByteArrayInputStream((event + "\n").getBytes(StandardCharsets.UTF_8));
            }
        };
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private void awaitChange(int version) throws InterruptedIOException {
        note(version);
        try {
            storage.wait();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the watch was interrupted");
        } finally {
            note(BUSY);
        }
    }

    private void note(int version) {
        synchronized (storage) {
            if (Thread.currentThread().getName().startsWith(WATCH_THREAD)) {
                waitsAt.put(Thread.currentThread(), version);
            }
        }
    }
}
