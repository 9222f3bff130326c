package dev.hotloop.cli;

import dev.hotloop.framework.HostException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Keeps a command running until one of its parts ends it, or a signal does. Thread-safe. The first ending counts. */
final class Foreground {
    private final CompletableFuture<Optional<String>> failure = new CompletableFuture<>();

    interface Part {
        void run() throws InterruptedException;
    }

    /** Whether the shutdown hooks are running, as after SIGINT or SIGTERM. What fails then is no news. */
    static boolean processIsEnding() {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    /** Runs a part on a thread of its own. If it throws, the command fails. */
    void spawn(String name, Part part) {
        Thread thread = new Thread(
                () -> {
                    try {
                        part.run();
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

    boolean hasEnded() {
        return failure.isDone() || processIsEnding();
    }

    /** Returns after {@link #end}, and throws after {@link #fail}. */
    void await() {
        failure.join().ifPresent(line -> {
            throw new HostException(line);
        });
    }
}
