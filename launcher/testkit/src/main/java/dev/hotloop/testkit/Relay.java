package dev.hotloop.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Optional;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.jspecify.annotations.Nullable;

/** One connection through a {@link FaultProxy}, with one of its own to the server. Any thread may close it. */
final class Relay implements AutoCloseable {
    private static final int STALL_POLL_MILLIS = 20;
    private static final int PART_BYTES = 64 << 10;

    private final FaultProxy proxy;
    private final Origin origin;
    private final Socket client;
    private final Socket server = new Socket();
    private final DefaultBHttpServerConnection front = new DefaultBHttpServerConnection("http", Http1Config.DEFAULT);
    private final DefaultBHttpClientConnection back = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
    private volatile @Nullable Call current;

    /** How much more of the present answer's body may be sent. */
    private long allowance;

    Relay(FaultProxy proxy, Origin origin, Socket client) {
        this.proxy = proxy;
        this.origin = origin;
        this.client = client;
    }

    Optional<Call> call() {
        return Optional.ofNullable(current);
    }

    void run() {
        try {
            client.setTcpNoDelay(true);
            front.bind(client);
            while (exchange()) {
                current = null;
            }
        } catch (IOException | HttpException | InterruptedException e) {
            // One side has gone or a fault has struck. The other side learns it from the closed connection.
        }
    }

    @Override
    public void close() {
        try (client;
                server) {
            current = null;
        } catch (IOException e) {
            // Both are closed as far as they can be.
        }
    }

    /** Tells whether the connection can take another call. */
    private boolean exchange() throws IOException, HttpException, InterruptedException {
        ClassicHttpRequest request = front.receiveRequestHeader();
        if (request == null) {
            return false;
        }
        front.receiveRequestEntity(request);
        byte[] body = bytes(request.getEntity());
        Call call = new Call(request.getMethod(), request.getPath(), new String(body, UTF_8));
        current = call;
        proxy.arrived(call);
        allowance = Long.MAX_VALUE;
        if (!admit(call)) {
            return false;
        }
        List<Fault.Answer> answers = proxy.faults(call, Fault.Answer.class);
        if (!answers.isEmpty()) {
            answer(call, answers.get(0));
            return true;
        }
        ClassicHttpResponse response = forward(request, body);
        if (!proxy.faults(call, Fault.DropReply.class).isEmpty()) {
            return false;
        }
        proxy.faults(call, Fault.Truncate.class).forEach(fault -> allowance = fault.bytes());
        Header retryAfter = response.getFirstHeader("Retry-After");
        head(response.getCode(), retryAfter == null ? "" : retryAfter.getValue());
        if (call.isWatch() && response.getCode() == 200) {
            stream(call, response.getEntity());
            return false;
        }
        pass(call, response.getEntity());
        end();
        return true;
    }

    /** A request whose sender gave up while it was held is not passed on. */
    private boolean admit(Call call) throws IOException, InterruptedException {
        boolean held = stall(call);
        for (Fault.Delay delay : proxy.faults(call, Fault.Delay.class)) {
            Thread.sleep(delay.by().toMillis());
            held = true;
        }
        return !(held && clientLeft()) && proxy.faults(call, Fault.Cut.class).isEmpty();
    }

    private boolean clientLeft() throws IOException {
        client.setSoTimeout(1);
        try {
            return client.getInputStream().read() < 0;
        } catch (SocketTimeoutException stillWaiting) {
            return false;
        } finally {
            client.setSoTimeout(0);
        }
    }

    private boolean stall(Call call) throws InterruptedException {
        boolean held = false;
        while (!client.isClosed() && !proxy.faults(call, Fault.Stall.class).isEmpty()) {
            Thread.sleep(STALL_POLL_MILLIS);
            held = true;
        }
        return held;
    }

    private void answer(Call call, Fault.Answer answer) throws IOException {
        long seconds = answer.retryAfter().toSeconds();
        head(answer.status(), seconds == 0 ? "" : String.valueOf(seconds));
        send(
                call,
                "{\"kind\":\"Status\",\"apiVersion\":\"v1\",\"status\":\"Failure\",\"message\":\"injected by the fault proxy\",\"code\":"
                        + answer.status() + "}");
        end();
    }

    private ClassicHttpResponse forward(ClassicHttpRequest request, byte[] body) throws IOException, HttpException {
        if (!server.isConnected()) {
            server.connect(new InetSocketAddress(origin.server().getHost(), origin.port()));
            server.setTcpNoDelay(true);
            back.bind(origin.secure(server));
        }
        request.setHeader("Host", origin.server().getAuthority());
        request.removeHeaders("Transfer-Encoding");
        request.removeHeaders("Accept-Encoding");
        request.setHeader("Content-Length", body.length);
        request.setEntity(new ByteArrayEntity(body, ContentType.APPLICATION_JSON));
        back.sendRequestHeader(request);
        back.sendRequestEntity(request);
        back.flush();
        ClassicHttpResponse response = back.receiveResponseHeader();
        back.receiveResponseEntity(response);
        return response;
    }

    /** An answer is held whole only to be rewritten, since a list can be larger than the heap. */
    private void pass(Call call, @Nullable HttpEntity answer) throws IOException {
        if (answer == null
                || listsEndpoints(call)
                || !proxy.faults(call, Fault.Rewrite.class).isEmpty()) {
            send(call, rewritten(call, new String(bytes(answer), UTF_8)));
            return;
        }
        InputStream content = answer.getContent();
        for (byte[] part = content.readNBytes(PART_BYTES); part.length > 0; part = content.readNBytes(PART_BYTES)) {
            send(call, part);
        }
    }

    private static boolean listsEndpoints(Call call) {
        return call.concerns("apiexportendpointslices") || call.concerns("workspacetypes");
    }

    private void stream(Call call, HttpEntity events) throws IOException, InterruptedException {
        FaultProxy.spawn(this::closeWhenClientLeaves);
        BufferedReader lines = new BufferedReader(new InputStreamReader(events.getContent(), UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            stall(call);
            String event = rewritten(call, line);
            if (!event.isEmpty()) {
                send(call, event + "\n");
            }
        }
        stall(call);
        end();
    }

    private void closeWhenClientLeaves() {
        try (Relay self = this) {
            self.client.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // A broken connection means the same as a closed one.
        }
    }

    private String rewritten(Call call, String original) {
        String text = listsEndpoints(call) ? original.replace(origin.url(), proxy.url()) : original;
        for (Fault.Rewrite rewrite : proxy.faults(call, Fault.Rewrite.class)) {
            text = text.isEmpty() ? text : rewrite.change().apply(text);
        }
        return text;
    }

    private void head(int status, String retryAfter) throws IOException {
        Call call = current;
        write("HTTP/1.1 " + status + " \r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n"
                + (retryAfter.isEmpty() ? "" : "Retry-After: " + retryAfter + "\r\n")
                + (call != null && call.isWatch() ? "Connection: close\r\n" : "")
                + "\r\n");
    }

    private void send(Call call, String text) throws IOException {
        send(call, text.getBytes(UTF_8));
    }

    /** Each piece is an HTTP chunk, so the client gets it in a buffer of its own however the network joins them. */
    private void send(Call call, byte[] bytes) throws IOException {
        int piece = proxy.faults(call, Fault.Split.class).stream()
                .mapToInt(Fault.Split::bytes)
                .min()
                .orElse(bytes.length);
        for (int from = 0; from < bytes.length; ) {
            int length = (int) Math.min(Math.min(piece, bytes.length - from), allowance);
            if (length <= 0) {
                throw new IOException("truncated");
            }
            write(Integer.toHexString(length) + "\r\n");
            client.getOutputStream().write(bytes, from, length);
            write("\r\n");
            from += length;
            allowance -= length;
        }
    }

    private void end() throws IOException {
        write("0\r\n\r\n");
    }

    private void write(String text) throws IOException {
        client.getOutputStream().write(text.getBytes(UTF_8));
    }

    private static byte[] bytes(@Nullable HttpEntity entity) throws IOException {
        return entity == null ? new byte[0] : EntityUtils.toByteArray(entity);
    }
}
