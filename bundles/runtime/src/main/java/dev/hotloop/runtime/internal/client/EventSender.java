package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.internal.client.EventBacklog.Series;
import dev.hotloop.runtime.internal.queue.PooledDispatcher;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Recent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends Events in the background, one at a time in each workspace. It has threads only while it has recent Events.
 * Thread-safe.
 */
final class EventSender implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventSender.class);
    private static final int ATTEMPTS = 5;
    private static final int SOURCES = 1000;
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration SECOND = Duration.ofSeconds(1);

    /** By the workspace's path. Guarded by itself. */
    private final Map<String, EventBacklog> backlogs = new HashMap<>();

    private final Recent<String, Instant> lastWarned = new Recent<>(() -> SOURCES);
    private final Dispatcher<String> dispatcher =
            new PooledDispatcher<>("events", new Dispatcher.Options(1, MINUTE, SECOND, MINUTE), this::sendOne);

    /** @param client must hold nothing of a bundle, since it outlives the version */
    void add(Event event, Client client) {
        add(Series.of(event, client, Instant.now()));
        dispatcher.add(client.workspace(), client.workspace());
    }

    /** Logs at most once a minute for each source, since the cause is mostly the same for all its Events. */
    void dropped(String source, String why) {
        Instant now = Instant.now();
        Instant last = lastWarned.get(source);
        if (last == null || last.plus(MINUTE).isBefore(now)) {
            lastWarned.put(source, now);
            LOG.warn("An Event of {} was not recorded. {}", source, why);
        }
    }

    /** What still waits is dropped. */
    @Override
    public void close() {
        dispatcher.cancel(Duration.ZERO);
    }

    private void add(Series series) {
        synchronized (backlogs) {
            backlogs.computeIfAbsent(series.client().workspace(), path -> new EventBacklog())
                    .add(series);
        }
    }

    private Result sendOne(String workspace) {
        Series series;
        synchronized (backlogs) {
            Instant now = Instant.now();
            EventBacklog backlog = backlogs.get(workspace);
            if (backlog == null || backlog.isSpent(now)) {
                backlogs.remove(workspace);
                return Result.done();
            }
            series = backlog.take(now);
            if (series == null) {
                return Result.refreshAfter(backlog.hasWaiting() ? SECOND : MINUTE);
            }
        }
        try {
            series.event().write(series.client(), series.count(), series.first(), series.last());
        } catch (RuntimeException e) {
            // A claim that was accepted a moment ago is still refused, so Forbidden is worth another attempt too.
            boolean mayPass = e instanceof ApiException.Unavailable || e instanceof ApiException.Forbidden;
            if (mayPass && series.failures() + 1 < ATTEMPTS) {
                add(series.failed(Instant.now()));
            } else {
                dropped(series.event().source(), Failures.describe(e));
            }
        }
        dispatcher.add(workspace, workspace);
        return Result.done();
    }
}
