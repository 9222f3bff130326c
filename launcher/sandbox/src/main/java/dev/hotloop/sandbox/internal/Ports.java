package dev.hotloop.sandbox.internal;

import dev.hotloop.sandbox.SandboxException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Finds free loopback ports. They come from below the range that the system gives to outgoing connections, any of which
 * could otherwise take the port in the seconds before a server binds it, or between two starts.
 */
public final class Ports {
    /** Servers bind this address and not {@code localhost}, which may mean IPv6. */
    public static final String HOST = "127.0.0.1";

    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    /** A port that is free now and differs from those given out just before. */
    public static int free() {
        for (int tried = 0; tried < COUNT; tried++) {
            int port = FIRST + Math.floorMod(NEXT.getAndIncrement(), COUNT);
            if (isFree(port)) {
                return port;
            }
        }
        throw new SandboxException("no port can be opened on " + HOST + "; check that the loopback interface is up");
    }

    static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(InetAddress.getByName(HOST), port));
            return true;
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }
}
