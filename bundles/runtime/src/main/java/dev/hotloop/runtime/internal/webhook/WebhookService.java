package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.DeniedException;
import dev.hotloop.runtime.admin.Webhooks;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.lifecycle.Registry;
import dev.hotloop.runtime.internal.lifecycle.WebhookTrial;
import dev.hotloop.runtime.internal.support.ChangeNotifier;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.webhook.Tenants.Tenant;
import dev.hotloop.runtime.internal.webhook.WebhookVersion.Service;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link Webhooks} service. It asks neither the host's Lease nor its caches nor what is disabled, and takes no lock
 * that a hand-over holds.
 */
public final class WebhookService implements Webhooks, AutoCloseable {
    /** Less than the ten seconds that the API server waits, so that the user is told what was late. */
    public static final Duration DEADLINE = Duration.ofSeconds(8);

    private static final Logger LOG = LoggerFactory.getLogger(WebhookService.class);
    private static final Duration BETWEEN_LOG_LINES = Duration.ofSeconds(1);

    /** @param code 200, or the HTTP status of the refusal */
    private record Verdict(int code, String message) {
        static final Verdict ACCEPTED = new Verdict(200, "");
    }

    private final WebhookTable table;
    private final Registry registry;
    private final Tenants tenants;
    private final Observers observers;
    private final ChangeNotifier notifier;
    private final Duration deadline;
    private final Calls calls;
    private final ScheduledExecutorService timer = Threads.scheduler("webhooks-deadline");
    private final Signal changed = new Signal();
    private final AtomicLong nextLogLine = new AtomicLong(System.nanoTime());

    public WebhookService(
            WebhookTable table,
            Registry registry,
            Tenants tenants,
            Observers observers,
            ChangeNotifier notifier,
            Duration deadline) {
        this.table = table;
        this.registry = registry;
        this.tenants = tenants;
        this.observers = observers;
        this.notifier = notifier;
        this.deadline = deadline;
        this.calls = new Calls(deadline);
    }

    /** Wakes the reviews that wait for a workspace to be known, or for a version to start. Never blocks. */
    public void changed() {
        changed.raise();
    }

    @Override
    public Set<String> paths() {
        return table.paths();
    }

    @Override
    public CompletableFuture<Void> nextChange() {
        return notifier.next();
    }

    @Override
    public CompletableFuture<byte[]> review(String path, byte[] body) {
        long start = System.nanoTime();
        Review review;
        try {
            review = Review.parse(path, body);
        } catch (IllegalArgumentException e) {
            return CompletableFuture.failedFuture(e);
        }
        Optional<String> export = table.exportOf(path);
        return decide(review, export).thenApply(verdict -> {
            // The caller chooses the path, and must not be able to add series to the metrics.
            String webhook = export.isPresent() ? path : "unknown";
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            observers.tell(observer -> observer.reviewed(webhook, verdict.code, took));
            return verdict.equals(Verdict.ACCEPTED) ? review.accepted() : review.refused(verdict.code, verdict.message);
        });
    }

    /** A review that has not begun is refused at its deadline. */
    @Override
    public void close() {
        timer.shutdown();
        calls.close();
    }

    private CompletableFuture<Verdict> decide(Review review, Optional<String> export) {
        if (Exemptions.cover(review)) {
            return CompletableFuture.completedFuture(Verdict.ACCEPTED);
        }
        if (export.isEmpty()) {
            return CompletableFuture.completedFuture(new Verdict(
                    503,
                    "No bundle has a webhook at " + review.path()
                            + ". The provider must deploy one, or run `hotloop install` with the jar that runs."));
        }
        Verdict late = new Verdict(504, "The webhook did not answer within " + deadline.toSeconds() + " s.");
        CompletableFuture<Verdict> verdict = new CompletableFuture<>();
        Future<?> alarm = timer.schedule(() -> verdict.complete(late), deadline.toNanos(), TimeUnit.NANOSECONDS);
        boolean queued = calls.add(tenants.queueOf(review), () -> {
            try {
                if (!verdict.isDone()) {
                    verdict.complete(ask(review, export.get(), verdict));
                }
            } catch (Throwable failure) {
                verdict.complete(refusal(review, "The runtime", failure));
            }
        });
        if (timer.isShutdown()) {
            verdict.complete(new Verdict(503, "The provider's host is stopping. Try again."));
        } else if (!queued) {
            verdict.complete(new Verdict(429, "Too many writes in this workspace wait for a webhook. Try again."));
        }
        return verdict.whenComplete((same, never) -> alarm.cancel(false));
    }

    private Verdict ask(Review review, String export, Future<?> answered) throws InterruptedException {
        long giveUp = System.nanoTime() + deadline.toNanos() / 2;
        Tenant tenant = await(giveUp, () -> tenants.of(review, export));
        List<Service> services = await(giveUp, () -> table.acquire(review, tenant.path()));
        try {
            for (Service service : services) {
                if (answered.isDone()) {
                    throw new InterruptedException("The review is late.");
                }
                Throwable failure = call(service, review, tenant);
                judge(service, review, tenant, failure);
                if (failure != null) {
                    return refusal(review, service.component + " " + service.origin.version(), failure);
                }
            }
            return Verdict.ACCEPTED;
        } finally {
            table.release(services);
        }
    }

    /** Tries again after each change, for as long as the answer is {@link ApiException.Unavailable}. */
    private <T> T await(long giveUp, Supplier<T> attempt) throws InterruptedException {
        while (true) {
            long seen = changed.count();
            try {
                return attempt.get();
            } catch (ApiException.Unavailable e) {
                long left = giveUp - System.nanoTime();
                if (left <= 0 || !changed.awaitAfter(seen, left)) {
                    throw e;
                }
            }
        }
    }

    private @Nullable Throwable call(Service service, Review review, Tenant tenant) {
        return Calls.isolated(service.threads, () -> {
            for (Webhook webhook : service.at(review.path())) {
                review.cluster = tenant.cluster();
                review.client = tenants.client(service.origin, webhook.export(), tenant);
                webhook.answer(review);
            }
            return null;
        });
    }

    /** If a version on trial has failed, the earlier one is given the same review. Its answer goes only to the trial. */
    private void judge(Service service, Review review, Tenant tenant, @Nullable Throwable failure) {
        Origin origin = service.origin;
        WebhookTrial trial = registry.webhookTrial(origin);
        if (trial == null || review.isConversion()) {
            return;
        }
        trial.asked(tenant.cluster());
        if (failure != null && isFault(failure)) {
            String reason = "its webhook " + service.component + " failed in " + tenant.path() + " ("
                    + Failures.describe(failure) + ")";
            var unused = calls.add(tenants.queueOf(review), () -> {
                if (copes(
                        origin.symbolicName(), trial.earlier(), new Review(review.path(), review.request()), tenant)) {
                    trial.failedAlone(tenant.cluster(), reason);
                }
            });
        }
    }

    private boolean copes(String symbolicName, long bundleId, Review review, Tenant tenant) {
        List<Service> services;
        try {
            services = table.acquire(review, symbolicName, bundleId);
        } catch (ApiException.Unavailable stopped) {
            return false;
        }
        try {
            return services.stream()
                    .map(service -> call(service, review, tenant))
                    .allMatch(failure -> failure == null || failure instanceof DeniedException);
        } finally {
            table.release(services);
        }
    }

    private static boolean isFault(Throwable failure) {
        return !(failure instanceof DeniedException) && Failures.outage(failure) == null;
    }

    /** What an author's exception says is for the provider, and goes to the log. A tenant is told only its class. */
    private Verdict refusal(Review review, String who, Throwable failure) {
        if (failure instanceof DeniedException) {
            return new Verdict(400, Optional.ofNullable(failure.getMessage()).orElse("The webhook gave no reason."));
        }
        long next = nextLogLine.get();
        long now = System.nanoTime();
        if (now - next >= 0 && nextLogLine.compareAndSet(next, now + BETWEEN_LOG_LINES.toNanos())) {
            LOG.warn(
                    "{} failed on a review for {}: {}",
                    who,
                    review.path(),
                    Failures.describe(failure),
                    failure instanceof ApiException ? null : failure);
        }
        return new Verdict(
                isFault(failure) ? 500 : 503,
                failure instanceof ApiException || review.isConversion()
                        ? Failures.describe(failure)
                        : "The webhook failed with " + failure.getClass().getSimpleName()
                                + ". The provider's log has the details.");
    }
}
