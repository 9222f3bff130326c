package dev.hotloop.cli;

import dev.hotloop.host.Escapes;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.InstallException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bind",
        header = "Bind tenants' workspaces to the exports.",
        description =
                "Accepts the exports' permission claims, and waits until each workspace serves their kinds. One that"
                        + " fails does not stop the rest. A running host takes them on by itself. Run 'hotloop install'"
                        + " first. It can be repeated.",
        footer = {
            "  hotloop bind --kubeconfig admin.kubeconfig root:shop",
            "  hotloop bind --kubeconfig admin.kubeconfig --create --export widgets root:acme:lab root:acme:test",
            "  xargs hotloop bind --kubeconfig admin.kubeconfig < tenants.txt"
        })
final class BindCommand implements Runnable {
    /** Most of a workspace's time is spent waiting for kcp's controllers. */
    private static final int AT_ONCE = 16;

    @Parameters(paramLabel = "WORKSPACE", arity = "1..*", description = "Its full path, such as root:shop.")
    List<String> workspaces = new ArrayList<>();

    @Mixin
    ServerOptions server = new ServerOptions();

    @Option(
            names = "--export",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Bind only these exports. Default: all in the provider workspace, except those marked as its own.")
    List<String> exports = new ArrayList<>();

    @Option(names = "--create", description = "Make the workspaces and their parents where they are absent.")
    boolean create;

    private final Set<String> failed = new ConcurrentSkipListSet<>();
    private int ended;

    @Override
    public void run() {
        // From a file that was saved on Windows, xargs passes on the byte order mark and the carriage returns.
        List<String> paths = workspaces.stream()
                .map(word -> word.replace("\uFEFF", "").strip())
                .filter(path -> !path.isEmpty())
                .distinct()
                .toList();
        if (paths.isEmpty()) {
            throw new InstallException("no workspace is named; give a path such as root:shop");
        }
        try (ControlPlane plane = server.connect()) {
            Consumer<String> binder = server.installer(plane).binder(exports);
            Consumer<String> bind = create ? ((Consumer<String>) plane::createWorkspace).andThen(binder) : binder;
            if (paths.size() == 1) {
                bind.accept(paths.get(0));
                System.out.println(paths.get(0) + " is bound");
            } else {
                bindAll(paths, bind);
            }
        }
    }

    private void bindAll(List<String> paths, Consumer<String> bind) {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        try {
            Foreground.join(CompletableFuture.allOf(paths.stream()
                    .map(path -> CompletableFuture.runAsync(() -> attempt(path, bind, paths.size()), threads))
                    .toArray(CompletableFuture<?>[]::new)));
        } finally {
            threads.shutdownNow();
        }
        if (!failed.isEmpty()) {
            throw new InstallException(failed.size() + " of " + paths.size()
                    + " workspaces are not bound; correct what failed, and run it again for "
                    + String.join(" ", failed));
        }
    }

    private void attempt(String path, Consumer<String> bind, int total) {
        try {
            bind.accept(path);
            report(System.out, total, path + " is bound");
        } catch (InstallException e) {
            failed.add(path);
            report(System.err, total, path + " failed: " + e.getMessage());
        }
    }

    private synchronized void report(PrintStream out, int total, String line) {
        out.println("[" + ++ended + "/" + total + "] " + Escapes.line(line));
    }
}
