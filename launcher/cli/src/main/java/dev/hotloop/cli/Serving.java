package dev.hotloop.cli;

import dev.hotloop.console.Console;
import dev.hotloop.console.Ctl;
import dev.hotloop.framework.FelixHost;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.json.JsonMapper;

/** A started host in the foreground: says when it is ready, opens the shell, and stops it on a signal. */
final class Serving {
    private static final long POLL_MILLIS = 50;

    /** A host that is not ready by then gets its shell all the same, so that the user can look for the reason. */
    private static final long SHELL_AFTER_SECONDS = 15;

    private final FelixHost host;
    private final Path home;
    private final Foreground foreground;
    private final CountDownLatch announced = new CountDownLatch(1);

    Serving(FelixHost host, Path home, Foreground foreground) {
        this.host = host;
        this.home = home;
        this.foreground = foreground;
    }

    /**
     * Returns when the shell is left or the framework stops.
     *
     * @param advice printed after the line {@code hotloop ready}
     */
    void serve(boolean shell, String advice) {
        Runtime.getRuntime().addShutdownHook(new Thread(host::close, "hotloop-shutdown"));
        foreground.spawn("framework", () -> {
            host.awaitStop();
            foreground.end();
        });
        foreground.spawn("ready", () -> announceWhenReady(advice));
        if (shell) {
            foreground.spawn("console", () -> {
                var unused = announced.await(SHELL_AFTER_SECONDS, TimeUnit.SECONDS);
                Console.run(home);
                foreground.end();
            });
        }
        foreground.await();
    }

    private void announceWhenReady(String advice) throws InterruptedException {
        while (!foreground.hasEnded()) {
            RuntimeState state = RuntimeState.of(host).orElse(new RuntimeState(false, "", List.of()));
            if (state.ready()) {
                String page = statusPage().map(url -> ", status page " + url).orElse("");
                System.out.print("hotloop ready: serving " + state.server() + page + "\n" + advice);
                System.out.flush();
                announced.countDown();
                return;
            }
            if (state.server().isEmpty() && !state.problems().isEmpty()) {
                // A server or an export may yet come, but a kubeconfig that is unusable at the start is a mistake.
                foreground.fail(state.problems().get(0));
                return;
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private Optional<String> statusPage() {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        if (Ctl.run(home, List.of("status", "-o", "json"), new PrintStream(json), nowhere) != 0) {
            return Optional.empty();
        }
        return JsonMapper.shared()
                .readTree(json.toByteArray())
                .path("http")
                .stringValueOpt()
                .filter(url -> !url.isEmpty());
    }
}
