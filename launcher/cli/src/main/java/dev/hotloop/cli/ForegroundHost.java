package dev.hotloop.cli;

import dev.hotloop.console.Console;
import dev.hotloop.framework.FelixHost;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A started host in the foreground: says when it is ready, opens the shell, and stops it on a signal. */
final class ForegroundHost {
    /** A host that is not ready by then gets its shell all the same, so that the user can look for the reason. */
    private static final long SHELL_AFTER_SECONDS = 15;

    private final FelixHost host;
    private final Path home;
    private final Foreground foreground;
    private final CountDownLatch announced = new CountDownLatch(1);

    ForegroundHost(FelixHost host, Path home, Foreground foreground) {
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

    private void announceWhenReady(String advice) {
        String server = Foreground.join(host.whenReady());
        String page = host.statusPage().map(url -> ", status page " + url).orElse("");
        System.out.print("hotloop ready: serving " + server + page + "\n" + advice);
        System.out.flush();
        announced.countDown();
    }
}
