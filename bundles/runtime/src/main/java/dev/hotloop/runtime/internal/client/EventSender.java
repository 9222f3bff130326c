package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.internal.client.EventBacklog.Series;
import dev.hotloop.runtime.internal.queue.PooledDispatcher;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Recent;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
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

    /** How many Events are being written. Guarded by {@link #backlogs}. */
    private int writing;

    private final Clock clock;
    private final Recent<String, Instant> lastWarned = new Recent<>(() -> SOURCES);
    private final Dispatcher<String> dispatcher =
            new PooledDispatcher<>("events", new Dispatcher.Options(1, MINUTE, SECOND, MINUTE), this::sendOne);

    EventSender(Clock clock) {
        this.clock = clock;
    }

    /** @param client must hold nothing of a bundle, since it outlives the version */
    void add(Event event, Client client) {
        add(Series.of(event, client, clock.instant()));
        dispatcher.add(client.workspace(), client.workspace());
    }

    /** Logs at most once a minute for each source, since the cause is mostly the same for all its Events. */
    void dropped(String source, String why) {
        Instant now = clock.instant();
        Instant last = lastWarned.get(source);
        if (last == null || last.plus(MINUTE).isBefore(now)) {
            lastWarned.put(source, now);
            LOG.warn("An Event of {} was not recorded. {}", source, why);
        }
    }

    /** See {@link Clients#sendDueEvents}. */
    boolean sendDue() {
        synchronized (backlogs) {
            List<String> due = backlogs.entrySet().stream()
                    .filter(backlog -> backlog.getValue().next(clock.instant()) != null)
                    .map(Map.Entry::getKey)
                    .toList();
            due.forEach(workspace -> dispatcher.add(workspace, workspace));
            return writing > 0 || !due.isEmpty();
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
            Instant now = clock.instant();
            EventBacklog backlog = backlogs.get(workspace);
            if (backlog == null || backlog.isSpent(now)) {
                backlogs.remove(workspace);
                return Result.done();
            }
            series = backlog.take(now);
            if (series == null) {
                return Result.refreshAfter(backlog.hasWaiting() ? SECOND : MINUTE);
            }
            writing++;
        }
        try {
            series.event().write(series.client(), series.count(), series.first(), series.last());
        } catch (RuntimeException e) {
            // A claim that was accepted a moment ago is still refused, so Forbidden is worth another attempt too.
            boolean mayPass = e instanceof ApiException.Unavailable || e instanceof ApiException.Forbidden;
            if (mayPass && series.failures() + 1 < ATTEMPTS) {
                add(series.failed(clock.instant()));
            } else {
                dropped(series.event().source(), Failures.describe(e));
            }
        } finally {
            synchronized (backlogs) {
                writing--;
            }
        }
        dispatcher.add(workspace, workspace);
        return Result.done();
    }
}
