package dev.hotloop.suite.deploy;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.osgi.framework.BundleContext;

/**
 * The controller in a {@link StamperJar}: it copies a note's number into the status, under its version's label. It
 * talks to the test through files in the host's home, which works from any class loader and any process.
 */
public class Stamper implements Controller<Note>, Runnable {
    /** Gets a line of event, label and object for each thing that happens. */
    static final String TRACE = "trace";

    /** Whatever hangs goes on once this file exists. */
    static final String GATE = "gate";

    /** A reconcile of a note with this number hangs, given that fault. */
    static final int STICKY = -1;

    /** Every version fails on a note with this number. */
    static final int INVALID = -2;

    /** A note with this number ends the JVM, given one of those faults. */
    static final int DEADLY = -3;

    /** The note that is deleted, given that fault. */
    static final String CHILD = "child";

    /** How many threads the constructor starts and never stops, given that fault. */
    static final int LEAKED = 200;

    private final Path home;
    private final String label;
    private final String fault;

    public Stamper(BundleContext context, Map<String, Object> properties) throws IOException {
        home = Path.of(context.getProperty("hotloop.home"));
        label = (String) properties.get("label");
        fault = (String) properties.get("fault");
        if (fault.equals("constructor-throws")) {
            throw new IllegalStateException("no ink");
        }
        if (fault.equals("activation-hangs")) {
            hang("activation");
        }
        if (fault.equals("leaks")) {
            for (int i = 0; i < LEAKED; i++) {
                new Thread(this::idleUntilTheGateOpens, "<b id=bold>ink-" + i).start();
            }
        }
    }

    @Override
    public Definition<Note> define() {
        return Definition.of("stamper", Note.class)
                .export(fault.equals("wrong-export") ? "noets" : "notes")
                .workers(4)
                .backoff(Duration.ofMillis(50), Duration.ofMillis(200))
                .offers(Supplier.class, (target, client) -> () -> label);
    }

    @Override
    public Result reconcile(Request request, Note note, Client client) throws IOException, InterruptedException {
        trace("enter", request);
        try {
            if (note.spec().number() == INVALID) {
                throw new IllegalArgumentException("no such number");
            }
            misbehave(request, note, client);
            client.applyStatus(note, new Note.Status(note.spec().number(), label));
            return Result.done();
        } catch (ApiException e) {
            trace("refused", request);
            throw e;
        } finally {
            trace("leave", request);
        }
    }

    private void misbehave(Request request, Note note, Client client) throws IOException, InterruptedException {
        if (fault.equals("reconcile-throws")) {
            throw new IllegalStateException("smudged");
        }
        if (fault.equals("fails-new") && note.status() == null) {
            throw new IllegalStateException("blank");
        }
        if (fault.equals("unserved-version")) {
            Kind<Untyped> kind = new Kind<>("test.hotloop.dev", "v9", "Note", "notes", false, "notes", Untyped.class);
            client.apply(Untyped.of(kind, Meta.named("copy")));
        }
        if (fault.equals("deletes") && !request.name().equals(CHILD)) {
            client.delete(Note.of(CHILD, 0));
        }
        if (fault.equals("hangs")) {
            Thread.sleep(Long.MAX_VALUE);
        }
        if (fault.equals("gated")
                || (fault.equals("reconcile-hangs") && note.spec().number() == STICKY)) {
            hang(request);
        }
        if (note.spec().number() == DEADLY) {
            endTheJvm();
        }
    }

    private void endTheJvm() {
        if (fault.equals("halts")) {
            Runtime.getRuntime().halt(1);
        }
        if (fault.equals("exits")) {
            System.exit(1);
        }
        List<byte[]> hoard = new ArrayList<>();
        while (fault.equals("fills-heap")) {
            hoard.add(new byte[1 << 20]);
        }
    }

    /** A service that knows nothing of workspaces. */
    @Override
    public void run() {}

    private void idleUntilTheGateOpens() {
        while (!Files.exists(home.resolve(GATE)) && Files.exists(home)) {
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
        }
    }

    private void hang(Object where) throws IOException {
        trace("hang", where);
        while (!Files.exists(home.resolve(GATE)) && Files.exists(home)) {
            boolean ignored = Thread.interrupted();
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        boolean ignored = Thread.interrupted();
    }

    private void trace(String event, Object object) throws IOException {
        Files.writeString(home.resolve(TRACE), event + " " + label + " " + object + "\n", CREATE, APPEND);
    }
}
