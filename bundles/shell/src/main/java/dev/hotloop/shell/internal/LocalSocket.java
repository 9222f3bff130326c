package dev.hotloop.shell.internal;

import dev.hotloop.console.Connection;
import dev.hotloop.console.Connection.Frame;
import dev.hotloop.shell.internal.commands.Client;
import dev.hotloop.shell.internal.commands.CommandException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves {@code ctl} and the console, one request for each connection. A change goes on if its client leaves. */
@Component(service = {})
public final class LocalSocket {
    private static final Logger LOG = LoggerFactory.getLogger(LocalSocket.class);
    private static final int CLOSE_SECONDS = 2;

    private final Bundle framework;
    private final Shell shell;
    private final PrivateSocket socket;
    private final Set<SocketChannel> open = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "hotloop-shell");
        thread.setDaemon(true);
        return thread;
    });

    @Activate
    public LocalSocket(BundleContext context, @Reference Shell shell) throws IOException {
        this.framework = context.getBundle(Constants.SYSTEM_BUNDLE_ID);
        this.shell = shell;
        this.socket = PrivateSocket.at(Connection.socketIn(Shell.homeOf(context)));
        threads.execute(this::accept);
    }

    @Deactivate
    void deactivate() throws IOException, InterruptedException {
        socket.close(framework.getState() == Bundle.STOPPING);
        // Close connections first, so that no client takes the interruption of its command for the outcome.
        for (SocketChannel channel : open) {
            channel.close();
        }
        threads.shutdownNow();
        if (!threads.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS)) {
            LOG.debug("A command is still running as the shell stops");
        }
    }

    private void accept() {
        try {
            while (true) {
                SocketChannel channel = socket.channel().accept();
                open.add(channel);
                try {
                    threads.execute(() -> serve(channel));
                } catch (RejectedExecutionException stopping) {
                    channel.close();
                }
            }
        } catch (ClosedChannelException e) {
            LOG.debug("The local socket is closed");
        } catch (IOException e) {
            LOG.error("The local socket has failed, so ctl cannot reach this host until it restarts", e);
        }
    }

    private void serve(SocketChannel channel) {
        try (Connection connection = new Connection(channel)) {
            String who =
                    channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
            connection.send(Connection.EXIT, Integer.toString(answer(connection, who)));
        } catch (IOException e) {
            LOG.debug("A client of the local socket left early", e);
        } finally {
            open.remove(channel);
        }
    }

    private int answer(Connection connection, String who) throws IOException {
        Frame hello = connection.receive();
        Path directory = Path.of(connection.receive().text());
        Frame request = connection.receive();
        if (!hello.equals(new Frame(Connection.HELLO, Connection.VERSION))) {
            connection.send(Connection.ERR, "This host is of another release. Use the `hotloop` that started it.\n");
            return CommandException.FAILED;
        }
        if (request.type() == Connection.COMPLETE) {
            for (String candidate : shell.complete(request.words(), directory)) {
                connection.send(Connection.OUT, candidate);
            }
            return 0;
        }
        return shell.run(
                request.words(),
                new Client(
                        who,
                        "local",
                        directory,
                        text -> sendIfConnected(connection, Connection.OUT, List.of(text)),
                        text -> sendIfConnected(connection, Connection.ERR, List.of(text)),
                        words -> sendIfConnected(connection, Connection.RESUME, words),
                        request.type() == Connection.RUN_IN_COLOUR,
                        () -> sendIfConnected(connection, Connection.ERR, List.of(""))));
    }

    private static boolean sendIfConnected(Connection connection, char type, List<String> words) {
        try {
            connection.send(type, words);
            return true;
        } catch (IOException e) {
            LOG.trace("Output for a client that has left", e);
            return false;
        }
    }
}
