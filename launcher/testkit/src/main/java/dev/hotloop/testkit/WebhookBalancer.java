package dev.hotloop.testkit;

import dev.hotloop.connection.Detached;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands in for a Service: one port on loopback, whose connections go in turn to the hosts that listen for webhooks. */
final class WebhookBalancer implements AutoCloseable {
    static final String ADDRESS = "127.0.0.1";

    final List<Host> hosts = new CopyOnWriteArrayList<>();

    private final ServerSocket server;

    WebhookBalancer() {
        try {
            server = new ServerSocket(0, 1024, InetAddress.getByName(ADDRESS));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        spawn(this::accept);
    }

    String url() {
        return "https://" + ADDRESS + ":" + server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void accept() throws IOException {
        for (int turn = 0; ; turn++) {
            Socket caller = server.accept();
            List<Host> order = new ArrayList<>(hosts);
            Collections.rotate(order, turn);
            spawn(() -> relay(caller, order));
        }
    }

    /** Until a host has answered the first bytes of the handshake, the next one can take its place. */
    private static void relay(Socket caller, List<Host> order) throws IOException {
        try (caller) {
            caller.setTcpNoDelay(true);
            byte[] hello = new byte[16384];
            int length = Math.max(0, caller.getInputStream().read(hello));
            for (Host host : order) {
                try (Socket callee = new Socket(Proxy.NO_PROXY)) {
                    int first = greet(callee, host.webhookPort(), hello, length);
                    if (first >= 0) {
                        caller.getOutputStream().write(first);
                        spawn(() -> {
                            caller.getInputStream().transferTo(callee.getOutputStream());
                            callee.shutdownOutput();
                        });
                        callee.getInputStream().transferTo(caller.getOutputStream());
                        return;
                    }
                }
            }
        }
    }

    /** The first byte of the answer, or -1. */
    private static int greet(Socket callee, int port, byte[] hello, int length) {
        if (port == 0) {
            return -1;
        }
        try {
            callee.setTcpNoDelay(true);
            callee.connect(new InetSocketAddress(ADDRESS, port));
            callee.getOutputStream().write(hello, 0, length);
            return callee.getInputStream().read();
        } catch (IOException e) {
            return -1;
        }
    }

    private static void spawn(Transfer transfer) {
        Detached.thread("testkit-webhooks", () -> {
                    try {
                        transfer.run();
                    } catch (IOException e) {
                        // One side has closed.
                    }
                })
                .start();
    }

    private interface Transfer {
        void run() throws IOException;
    }
}
