package dev.hotloop.deployer.internal.source;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The address of a jar: {@code oci://}, {@code https://}, or {@code http://} on loopback. */
public final class Source {
    private static final Pattern URL = Pattern.compile("(?s)\\s*[A-Za-z][A-Za-z0-9+.-]*://.*");
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");
    /** In a decoded path. Some servers decode twice, take a backslash for a slash, or drop what follows a semicolon. */
    private static final Pattern DOT_SEGMENT = Pattern.compile("(?i)[/\\\\]\\.\\.?([/\\\\;]|$)|%2e|%2f|%5c");

    private static final Pattern OCI_PATH =
            Pattern.compile("/[a-z0-9][a-z0-9._/-]*(?<!/)(:\\w[\\w.-]*)?(@sha256:[0-9a-f]{64})?");
    private static final int HTTPS_PORT = 443;
    private static final int HTTP_PORT = 80;

    private final URI uri;

    private Source(URI uri) {
        this.uri = uri;
    }

    /** Whether the text is meant as an address, and not as the path of a file. */
    public static boolean isAddress(String text) {
        return URL.matcher(text).matches();
    }

    /** @throws SourceException if it is no such address */
    public static Source parse(String text) {
        Source source = new Source(checked(text));
        if (source.isOci()
                && (source.uri.getRawQuery() != null
                        || !OCI_PATH.matcher(source.uri.getRawPath()).matches())) {
            throw SourceException.wrong(source + " names no artifact. Write it in lower case, as in"
                    + " oci://registry.example.com/team/widget:1.2.0.");
        }
        return source;
    }

    /**
     * Whether the prefix has the same scheme, host and port, and its path is this one's first whole segments. A tag or
     * digest counts as a segment.
     *
     * @throws SourceException if the prefix is no address
     */
    public boolean isUnder(String prefix) {
        URI allowed = checked(prefix);
        List<String> start = segments(allowed);
        List<String> all = segments(uri);
        return sameOrigin(uri, allowed)
                && all.size() >= start.size()
                && all.subList(0, start.size()).equals(start)
                && (allowed.getRawQuery() == null || allowed.getRawQuery().equals(uri.getRawQuery()));
    }

    /** Without the query, which may hold a signature. */
    @Override
    public String toString() {
        return origin(uri) + uri.getRawPath();
    }

    boolean isOci() {
        return scheme(uri).equals("oci");
    }

    URI uri() {
        return uri;
    }

    /** By the name alone: what a DNS name resolves to can change. */
    static boolean isLoopback(URI uri) {
        return uri.getHost() != null && LOOPBACK.matcher(uri.getHost()).matches();
    }

    static boolean sameOrigin(URI one, URI other) {
        return scheme(one).equals(scheme(other))
                && one.getHost().equalsIgnoreCase(other.getHost())
                && port(one) == port(other);
    }

    static String origin(URI uri) {
        return scheme(uri) + "://" + hostAndPort(uri);
    }

    static String hostAndPort(URI uri) {
        return uri.getHost().toLowerCase(Locale.ROOT) + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
    }

    static String scheme(URI uri) {
        return String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
    }

    /** The messages do not quote the text, which may hold a password. */
    private static URI checked(String text) {
        URI uri;
        try {
            uri = new URI(text.strip());
        } catch (URISyntaxException e) {
            throw SourceException.wrong("The address is not a URL: " + e.getReason() + ".");
        }
        if (!scheme(uri).matches("oci|https?") || uri.getHost() == null) {
            throw SourceException.wrong("The address must start with oci:// or https://, and a host's name.");
        }
        if (uri.getRawUserInfo() != null) {
            throw SourceException.wrong(
                    "The address must not hold a user or password. Put a registry's into the docker config.");
        }
        if (scheme(uri).equals("http") && !isLoopback(uri)) {
            throw SourceException.wrong("Plain HTTP is accepted only on loopback. Use https://.");
        }
        if (DOT_SEGMENT.matcher(uri.getPath()).find()) {
            throw SourceException.wrong("The address must not have . or .. in its path. Write the path out.");
        }
        return uri;
    }

    private static int port(URI uri) {
        return uri.getPort() >= 0 ? uri.getPort() : scheme(uri).equals("http") ? HTTP_PORT : HTTPS_PORT;
    }

    private static List<String> segments(URI uri) {
        String between = scheme(uri).equals("oci") ? "/|(?=[:@])" : "/";
        List<String> segments = new ArrayList<>(List.of(uri.getRawPath().split(between, -1)));
        if (segments.get(segments.size() - 1).isEmpty()) {
            segments.remove(segments.size() - 1);
        }
        return segments;
    }
}
