package dev.hotloop.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import javax.net.ServerSocketFactory;

/** An HTTP and SOCKS5 proxy on loopback, whose every tunnel leads to one loopback port. */
final class FakeProxy implements AutoCloseable {
    /** Each tunnel that was asked for, as {@code user:password@host:port} or {@code host:port}. */
    final List<String> tunnels = new CopyOnWriteArrayList<>();

    private final ServerSocket listener;

    FakeProxy(ServerSocketFactory sockets, int target) throws IOException {
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        listener = sockets.createServerSocket(0, 10, loopback);
        start(() -> {
            while (true) {
                Socket client = listener.accept();
                start(() -> {
                    try (client;
                            Socket server = new Socket(loopback, target)) {
                        DataInputStream in = new DataInputStream(client.getInputStream());
                        tunnels.add(in.read() == 5 ? socks(in, client) : http(in, client));
                        client.setTcpNoDelay(true);
                        server.setTcpNoDelay(true);
                        start(() -> server.getInputStream().transferTo(client.getOutputStream()));
                        return in.transferTo(server.getOutputStream());
                    }
                });
            }
        });
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static String http(DataInputStream in, Socket client) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) in.readUnsignedByte());
        }
        client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
        String login = head.toString()
                .lines()
                .filter(line -> line.startsWith("Proxy-Authorization: Basic "))
                .map(line -> new String(Base64.getDecoder().decode(line.split(" ")[2]), UTF_8) + "@")
                .findFirst()
                .orElse("");
        return login + head.toString().split(" ")[1];
    }

    private static String socks(DataInputStream in, Socket client) throws IOException {
        boolean password = text(in).contains("\2");
        client.getOutputStream().write(new byte[] {5, (byte) (password ? 2 : 0)});
        String login = "";
        if (password) {
            in.skipNBytes(1);
            login = text(in) + ":" + text(in) + "@";
            client.getOutputStream().write(new byte[] {1, 0});
        }
        in.skipNBytes(4);
        String target = text(in) + ":" + in.readUnsignedShort();
        client.getOutputStream().write(new byte[] {5, 0, 0, 1, 127, 0, 0, 1, 0, 0});
        return login + target;
    }

    private static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
    }

    private static void start(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }
}
