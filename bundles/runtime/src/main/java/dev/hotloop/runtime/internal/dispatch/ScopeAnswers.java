package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Signal;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The answers of one version's {@code inWorkspaces} test. Routing happens under locks, so the test is asked on the
 * version's own threads, and routing sees only what it has answered. A test that throws is asked again. Thread-safe.
 */
public final class ScopeAnswers implements Assignment.Scope {
    /** How long a caller waits for answers, and how late one must be to count as a problem. */
    private static final long PATIENCE = Duration.ofSeconds(2).toNanos();

    /** @param failure empty unless the test threw */
    private record Question(long askedAt, String failure) {}

    private final Predicate<String> test;
    private final Consumer<String> onAnswer;
    private final Dispatcher<String> threads;
    private final Map<String, Boolean> answers = new ConcurrentHashMap<>();
    private final Map<String, Question> open = new ConcurrentHashMap<>();
    private final Signal answered = new Signal();

    /** @param onAnswer is given the path */
    public ScopeAnswers(ControllerVersion<?> version, DispatchContext context, Consumer<String> onAnswer) {
        this.test = version.spec().scope();
        this.onAnswer = onAnswer;
        this.threads = version.dispatcher("scope", context.callbackDeadline(), this::ask);
    }

    @Override
    public @Nullable Boolean covers(String path) {
        if (test instanceof Workspaces patterns) {
            return patterns.test(path);
        }
        Boolean answer = answers.get(path);
        if (answer == null && open.putIfAbsent(path, new Question(System.nanoTime(), "")) == null) {
            threads.add(path, path);
        }
        return answer;
    }

    /** Asks about the paths, and waits a short while for the answers. Call it with no lock held. */
    public void await(Collection<String> paths) {
        paths.forEach(this::covers);
        try {
            for (String path : paths) {
                long seen = answered.count();
                for (long left = patienceLeft(path); left > 0; left = patienceLeft(path)) {
                    answered.awaitAfter(seen, left);
                    seen = answered.count();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Empty if there is none. */
    public String problem() {
        return open.entrySet().stream()
                .filter(entry -> patienceLeft(entry.getKey()) <= 0 && !answers.containsKey(entry.getKey()))
                .min(Map.Entry.comparingByKey())
                .map(entry -> "Its inWorkspaces test "
                        + (entry.getValue().failure.isEmpty()
                                ? "has not returned"
                                : "threw " + entry.getValue().failure)
                        + " for " + entry.getKey() + ", so the work there is held. Deploy a corrected version.")
                .orElse("");
    }

    public void close() {
        threads.cancel(Duration.ZERO);
    }

    private long patienceLeft(String path) {
        Question question = open.get(path);
        return question == null || !question.failure.isEmpty() ? 0 : question.askedAt + PATIENCE - System.nanoTime();
    }

    private Result ask(String path) {
        try {
            answers.putIfAbsent(path, test.test(path));
            open.remove(path);
        } catch (Throwable failure) {
            String text = Failures.describe(failure);
            open.computeIfPresent(path, (same, question) -> new Question(question.askedAt, text));
            throw failure;
        } finally {
            answered.raise();
        }
        onAnswer.accept(path);
        return Result.done();
    }
}
