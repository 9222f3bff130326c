package dev.hotloop.cli;

import dev.hotloop.framework.HostException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Keeps a command running until one of its tasks ends it, or a signal does. Thread-safe. Only the first outcome counts. */
final class Foreground {
    private final CompletableFuture<Optional<String>> failure = new CompletableFuture<>();

    interface Task {
        void run() throws InterruptedException;
    }

    /** Whether the shutdown hooks are running, as after SIGINT or SIGTERM. Failures are then not reported. */
    static boolean processIsEnding() {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    /** Runs a task on a thread of its own. If it throws, the command fails. */
    void spawn(String name, Task task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (InterruptedException | RuntimeException | Error e) {
                        failure.completeExceptionally(e);
                    }
                },
                "hotloop-" + name);
        thread.setDaemon(true);
        thread.start();
    }

    void end() {
        failure.complete(Optional.empty());
    }

    /** Ends the command with one line for the user. */
    void fail(String line) {
        failure.complete(Optional.of(line));
    }

    /** Returns after {@link #end}, and throws after {@link #fail}. */
    void await() {
        failure.join().ifPresent(line -> {
            throw new HostException(line);
        });
    }
}
