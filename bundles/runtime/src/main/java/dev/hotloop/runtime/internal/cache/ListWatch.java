package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.internal.support.Backoff;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a store in step with one collection, on a thread of its own. It never gives up. After a failure it watches on
 * from where it was, and lists again only when the server no longer has that position or may have lost changes.
 *
 * <p>A server that is restored from a backup accepts a watch from a version that it has not reached, and stays silent.
 * So before a watch is resumed, the server is asked for its version. It may have passed the position again by then, so
 * an outage, which every restore is, leads to a list too.
 */
public final class ListWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ListWatch.class);
    private static final Backoff RETRY = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));
    private static final long SHORTEST_HEALTHY_WATCH = TimeUnit.SECONDS.toNanos(1);
    /** Crashes further apart than this do not count as in a row. */
    private static final long BETWEEN_CRASHES = TimeUnit.MINUTES.toNanos(1);
    /** How often in a row the server must fail to tell its version for that to count as an outage. */
    private static final int OUTAGE = 3;

    private static final byte[] TYPE = Cursor.name("type");
    private static final byte[] OBJECT = Cursor.name("object");

    /**
     * Why the last attempt failed.
     *
     * @param status the HTTP status, or 0 if there was none
     * @param failures in a row
     */
    public record Trouble(int status, String message, int failures) {}

    private final Server server;
    private final Supplier<RuntimeConfig> settings;
    private final Supplier<Bounds> bounds;
    private final String url;
    private final String cluster;
    private final Store store;
    private final Runnable stateChanged;
    private volatile @Nullable Thread thread;
    private volatile @Nullable Trouble trouble;
    private volatile boolean closed;
    private volatile boolean listAgain;
    private volatile long lists;
    /** The most objects that an earlier attempt at the first list has received. */
    private volatile int furthest;

    private volatile @Nullable Intake firstList;
    private volatile long listedAt;
    private volatile long oldestAcceptable;
    /** Touched only by the thread, like the next two. Empty when a list is due. */
    private String position = "";

    private boolean justListed;
    private int unanswered;

    /**
     * @param cluster for objects that do not name their own
     * @param stateChanged called on the watch's thread, with no lock held, after a list and when trouble comes or goes
     */
    public ListWatch(
            Server server,
            Supplier<RuntimeConfig> settings,
            Function<RuntimeConfig, Bounds> bounds,
            String url,
            String cluster,
            Store store,
            Runnable stateChanged) {
        this.server = server;
        this.settings = settings;
        this.bounds = () -> bounds.apply(settings.get());
        this.url = url;
        this.cluster = cluster;
        this.store = store;
        this.stateChanged = stateChanged;
    }

    public void start(String name) {
        thread = Threads.start("watch-" + name, this::run);
    }

    public Store store() {
        return store;
    }

    public @Nullable Trouble trouble() {
        return trouble;
    }

    public long lists() {
        return lists;
    }

    /** How many objects the store has. Before that is synced, the most that an attempt to list them has received. */
    public int objects() {
        Intake arriving = firstList;
        return store.synced() ? store.size() : Math.max(furthest, arriving == null ? 0 : arriving.received());
    }

    public void listAgain() {
        listAgain = true;
        interrupt();
    }

    /** Lists again, and marks all cached states as stale until then. */
    public void refresh() {
        store.markStale();
        listAgain();
    }

    /** Refreshes if the latest list, or else the first one, is older than that version. */
    public void listAgainIfOlderThan(long version) {
        oldestAcceptable = version;
        if (listedAt != 0 && listedAt < version) {
            refresh();
        }
    }

    @Override
    public void close() {
        closed = true;
        interrupt();
    }

    private void interrupt() {
        Thread running = thread;
        if (running != null) {
            running.interrupt();
        }
    }

    private void run() {
        int crashes = 0;
        while (!closed) {
            long start = System.nanoTime();
            try {
                follow();
            } catch (Throwable failure) {
                crashes = System.nanoTime() - start > BETWEEN_CRASHES ? 1 : crashes + 1;
                trouble = new Trouble(0, Failures.describe(failure), crashes);
                LOG.error("The watch of {} failed, and starts again", url, failure);
                // The store may have taken in only part of an event or list.
                store.markStale();
                position = "";
                pause(RETRY.after(crashes).toMillis());
            }
        }
    }

    /** Returns once it is closed. */
    private void follow() {
        int failures = 0;
        while (true) {
            // Cleared before the flags are read, so that neither a close nor a call for a list is missed.
            Thread.interrupted();
            if (closed) {
                return;
            }
            if (listAgain) {
                listAgain = false;
                position = "";
            }
            long start = System.nanoTime();
            String before = position;
            Duration asked = Duration.ZERO;
            try {
                if (position.isEmpty()) {
                    list();
                    continue;
                }
                if (!justListed && mayHaveLostChanges()) {
                    store.markStale();
                    position = "";
                    continue;
                }
                justListed = false;
                unanswered = 0;
                watch();
                if (!position.equals(before) || System.nanoTime() - start > SHORTEST_HEALTHY_WATCH) {
                    failures = 0;
                    continue;
                }
                failures++;
            } catch (IOException | RuntimeException e) {
                if (closed || listAgain) {
                    continue;
                }
                // A quiet watch that a load balancer cuts now and then has worked too.
                boolean worked = !position.equals(before) || System.nanoTime() - start > SHORTEST_HEALTHY_WATCH;
                failures = trouble == null && worked && !position.isEmpty() ? 1 : failures + 1;
                asked = failed(e, failures);
            }
            pause(Math.max(asked.toMillis(), RETRY.after(failures).toMillis()));
        }
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** @return how long the server asked to be left alone */
    private Duration failed(Exception failure, int failures) {
        Duration asked = Duration.ZERO;
        if (failure instanceof Server.Refusal refusal) {
            Reply reply = refusal.reply();
            if (reply.status() == 410 || reply.message().contains("Too large resource version")) {
                position = "";
                return asked;
            }
            asked = reply.retryAfter();
            trouble = new Trouble(reply.status(), reply.message(), failures);
        } else {
            trouble = new Trouble(
                    0,
                    failure instanceof IOException ? String.valueOf(failure.getMessage()) : Failures.describe(failure),
                    failures);
        }
        stateChanged.run();
        return asked;
    }

    private boolean mayHaveLostChanges() throws IOException {
        try {
            long current = Listing.currentVersion(server, url);
            return unanswered >= OUTAGE || current < Scanner.numeric(position);
        } catch (IOException e) {
            if (!(e instanceof Server.Refusal refusal) || refusal.reply().status() >= 500) {
                unanswered++;
            }
            throw e;
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread writes the count.
    private void list() throws IOException {
        store.beginList();
        Intake intake = store.intake();
        if (!store.synced()) {
            furthest = objects();
            firstList = intake;
        }
        Listing listing = intake.fetch(server, url, cluster, bounds.get());
        if (!closed) {
            lists++;
            store.replace(listing.objects(), listing.version(), listing.skipped());
            position = listing.resourceVersion();
            justListed = true;
            trouble = null;
            listedAt = listing.version();
            if (lists == 1 && listedAt < oldestAcceptable) {
                refresh();
            }
            stateChanged.run();
        }
    }

    private void watch() throws IOException {
        Duration lasts = settings.get().watch();
        String query = "watch=true&allowWatchBookmarks=true&timeoutSeconds=" + lasts.toSeconds() + "&resourceVersion="
                + Listing.escape(position);
        try (InputStream in = server.stream(Listing.with(url, query), lasts)) {
            if (trouble != null) {
                trouble = null;
                stateChanged.run();
            }
            Lines lines = new Lines(in);
            for (Cursor line = lines.next(); line != null && !closed; line = lines.next()) {
                event(line);
            }
        }
    }

    private void event(Cursor line) throws IOException {
        String type = "";
        Stored object = null;
        Scanner scanner = new Scanner(line, cluster);
        int objectStart = 0;
        int objectEnd = 0;
        boolean whole = line.enter('{');
        while (whole && line.nextField()) {
            if (line.named(TYPE)) {
                type = line.string();
            } else if (line.named(OBJECT)) {
                objectStart = line.position();
                object = scanner.scan(bounds.get());
                objectEnd = line.position();
            } else {
                line.skip();
            }
        }
        if (object == null) {
            throw new IOException("the watch sent something that is no event");
        }
        switch (type) {
            case "ADDED", "MODIFIED" -> store.put(object);
            case "DELETED" -> store.remove(object);
            case "BOOKMARK" -> {}
            default -> {
                byte[] status = Arrays.copyOfRange(line.bytes(), objectStart, objectEnd);
                int code =
                        new Reply(0, status, Duration.ZERO).json().path("code").asInt(500);
                throw new Server.Refusal(new Reply(code, status, Duration.ZERO));
            }
        }
        position = scanner.resourceVersion();
    }
}
