package dev.hotloop.shell.internal.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.deployer.Caller;
import dev.hotloop.deployer.LocalJar;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.shell.internal.plan.JsonPlan;
import dev.hotloop.shell.internal.plan.PlanOutput;
import dev.hotloop.shell.internal.plan.TextPlan;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import org.apache.felix.service.command.Process;
import org.osgi.framework.FrameworkUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The command {@code plan}. It prints its own output, which can be too long to hold and can have colours. */
record PlanCommand(Services services, Client client, Commands.Format format) {
    static final String NAME = "plan";

    private static final Duration BETWEEN_PROGRESS = Duration.ofSeconds(2);
    private static final int BUFFER_BYTES = 64 << 10;

    @Command(
            name = NAME,
            description = "Show what a jar would change, and write nothing. Exits with 2 if there are changes.",
            footer = "plan target/widget.jar --only 'root:beta:*'")
    Report plan(
            @Parameters(paramLabel = "JAR", description = "A bundle, as for deploy.") String source,
            @Mixin OnlyOption only)
            throws InterruptedException, IOException {
        Workspaces where = only.where();
        try (LocalJar jar = services.deployer().fetch(source, client.directory());
                PlanOutput output = format == Commands.Format.json
                        ? new JsonPlan(FrameworkUtil.getBundle(PlanCommand.class)
                                .getDataFile("")
                                .toPath())
                        : new TextPlan(client.colours())) {
            Caller caller = new ClientCaller(client, format);
            Run run = new Run(client, caller, output);
            print(output, services.deployer().plan(jar.file(), where, caller, run));
            return Report.printed(run.status);
        }
    }

    private void print(PlanOutput output, Plan totals) throws IOException {
        if (client.colours()) {
            // The session's own stream would show the colours as escapes.
            output.print(totals, line -> client.out().accept(line + "\n"));
            return;
        }
        PrintStream out =
                new PrintStream(new BufferedOutputStream(Process.Utils.current().out(), BUFFER_BYTES), false, UTF_8);
        output.print(totals, line -> out.print(line + "\n"));
        out.flush();
    }

    private static final class Run implements Plan.Listener {
        private final Client client;
        private final Caller caller;
        private final PlanOutput output;
        private long toldAt = System.nanoTime();
        private int status;

        Run(Client client, Caller caller, PlanOutput output) {
            this.caller = caller;
            this.client = client;
            this.output = output;
        }

        @Override
        public void changed(Plan.Change change) {
            status = status == 0 ? CommandException.CHANGES : status;
            output.add(change);
        }

        @Override
        public void failed(Plan.Failure failure) {
            status = CommandException.FAILED;
            output.add(failure);
        }

        @Override
        public boolean progress(int done, int total) {
            if (System.nanoTime() - toldAt > BETWEEN_PROGRESS.toNanos()) {
                toldAt = System.nanoTime();
                caller.tell(
                        total == 0
                                ? "Waiting for the objects to be listed."
                                : "Planned " + done + " of " + total + ".");
            }
            return client.connected().getAsBoolean();
        }
    }
}
