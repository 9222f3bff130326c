package dev.hotloop.deployer.internal.source;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;

/** The GET requests of one download, which share its deadline. */
final class Http {
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final int MOST_REDIRECTS = 10;
    private static final int CONNECT_MILLIS = 10_000;
    private static final int LARGEST_DOCUMENT = 4 * 1024 * 1024;

    private final long deadline;

    Http(Duration limit) {
        deadline = System.nanoTime() + limit.toNanos();
    }

    /** @param authorization empty for none. It goes only to the origin of {@code first}, whatever that redirects to. */
    Response get(URI first, String accept, String authorization) throws IOException {
        URI uri = first;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(Math.min(CONNECT_MILLIS, millisLeft()));
            connection.setReadTimeout(millisLeft());
            connection.setRequestProperty("Accept", accept);
            if (!authorization.isEmpty() && Source.sameOrigin(first, uri)) {
                connection.setRequestProperty("Authorization", authorization);
            }
            Response response = new Response(uri, connection.getResponseCode(), connection);
            if (!REDIRECTS.contains(response.status)) {
                return response;
            }
            try (response) {
                uri = follow(uri, response.header("Location"));
            }
        }
        throw SourceException.wrong("it redirects more than " + MOST_REDIRECTS + " times.");
    }

    /** An address that a server has named. Only a server on loopback may name plain HTTP, and only on loopback. */
    static URI follow(URI from, String location) {
        URI to;
        try {
            to = from.resolve(location);
        } catch (IllegalArgumentException e) {
            throw SourceException.wrong("the server refers to something that is not a URL.");
        }
        String scheme = Source.scheme(to);
        if (to.getHost() == null || !scheme.matches("https?")) {
            throw SourceException.wrong("the server refers to something that is not an https:// URL.");
        }
        if (scheme.equals("http") && !(Source.isLoopback(from) && Source.isLoopback(to))) {
            throw SourceException.wrong(
                    "the server refers to " + Source.origin(to) + ", and plain HTTP is accepted only on loopback.");
        }
        return to;
    }

    private int millisLeft() throws SocketTimeoutException {
        long left = Duration.ofNanos(deadline - System.nanoTime()).toMillis();
        if (left <= 0 || Thread.currentThread().isInterrupted()) {
            throw new SocketTimeoutException();
        }
        return (int) Math.min(left, Integer.MAX_VALUE);
    }

    /** An answer whose body has not been read. */
    final class Response implements AutoCloseable {
        /** Who answered, after any redirects. */
        final URI uri;

        final int status;
        private final HttpURLConnection connection;

        private Response(URI uri, int status, HttpURLConnection connection) {
            this.uri = uri;
            this.status = status;
            this.connection = connection;
        }

        String header(String name) {
            return Objects.requireNonNullElse(connection.getHeaderField(name), "");
        }

        /** @return false, as soon as that is known, if the body is longer than the limit */
        boolean copyTo(OutputStream out, long limit) throws IOException {
            if (status != HttpURLConnection.HTTP_OK) {
                throw SourceException.unavailable(Source.origin(uri) + " answers with HTTP " + status
                        + (status == HttpURLConnection.HTTP_NOT_FOUND
                                ? ": it has no such file. Check the address."
                                : "."));
            }
            long announced = connection.getContentLengthLong();
            if (announced > limit) {
                return false;
            }
            InputStream in = connection.getInputStream();
            byte[] buffer = new byte[64 * 1024];
            long total = 0;
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                var unused = millisLeft();
                total += read;
                if (total > limit) {
                    return false;
                }
                out.write(buffer, 0, read);
            }
            if (total < announced) {
                throw new IOException("the connection ended after " + total + " of " + announced + " bytes");
            }
            return true;
        }

        /** The body of a manifest or a token. */
        byte[] document() throws IOException {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            if (!copyTo(out, LARGEST_DOCUMENT)) {
                throw SourceException.wrong(Source.origin(uri) + " answers with a document of more than 4 MiB.");
            }
            return out.toByteArray();
        }

        @Override
        public void close() {
            connection.disconnect();
        }
    }
}
