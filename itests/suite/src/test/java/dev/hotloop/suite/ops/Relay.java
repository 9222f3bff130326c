package dev.hotloop.suite.ops;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback port that refuses connections until it is opened, and then leads to a server. */
final class Relay implements AutoCloseable {
    private final Socket placeholder = new Socket();
    private final ServerSocket listener = new ServerSocket();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final InetSocketAddress address;

    Relay() throws IOException {
        placeholder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        address = (InetSocketAddress) placeholder.getLocalSocketAddress();
    }

    String authority() {
        return "127.0.0.1:" + address.getPort();
    }

    void open(URI server) throws IOException {
        placeholder.close();
        listener.bind(address);
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket target = new Socket(server.getHost(), server.getPort());
                threads.submit(() -> copy(client, target));
                threads.submit(() -> copy(target, client));
            }
        });
    }

    private static long copy(Socket from, Socket to) throws IOException {
        try (from;
                to) {
            return from.getInputStream().transferTo(to.getOutputStream());
        }
    }

    @Override
    public void close() throws IOException {
        placeholder.close();
        listener.close();
        threads.shutdown();
    }
}
