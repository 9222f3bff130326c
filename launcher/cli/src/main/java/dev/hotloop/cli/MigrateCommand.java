package dev.hotloop.cli;

import dev.hotloop.host.Escapes;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.InstallException;
import dev.hotloop.install.Migration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "migrate",
        header = "Rewrite a kind's objects in its stored version, so that an old one can go.",
        description =
                "Works in every workspace that binds the kind, while tenants go on writing. No value changes. It names the"
                        + " objects that it could not rewrite, and then fails. After that or an interrupt, run it again: it"
                        + " resumes. Once it has succeeded, 'hotloop install' takes a jar without the old version.",
        footer = "  hotloop migrate --kubeconfig admin.kubeconfig disks.example.com")
final class MigrateCommand implements Runnable {
    private static final int MOST_AT_ONCE = 64;

    @Parameters(
            paramLabel = "RESOURCE",
            arity = "1",
            description = "The plural and the group, such as disks.example.com.")
    String resource = "";

    @Mixin
    ServerOptions server = new ServerOptions();

    @Option(
            names = "--concurrency",
            paramLabel = "N",
            description = "How many objects to write at once, at most " + MOST_AT_ONCE + ". Default: ${DEFAULT-VALUE}.")
    int concurrency = Migration.DEFAULT_CONCURRENCY;

    @Override
    public void run() {
        if (concurrency < 1 || concurrency > MOST_AT_ONCE) {
            throw new InstallException("--concurrency is " + concurrency + "; give a number from 1 to " + MOST_AT_ONCE);
        }
        try (ControlPlane plane = server.connect()) {
            Migration.run(
                    plane, server.provider, resource, concurrency, line -> System.out.println(Escapes.line(line)));
        }
    }
}
