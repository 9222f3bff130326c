package dev.hotloop.sandbox.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.hc.core5.net.WWWFormCodec;

/**
 * An HTTP request, held whole.
 *
 * @param path the decoded segments of the URL's path
 * @param headers by lower-case name
 */
public record Request(
        String method, List<String> path, Map<String, String> query, Map<String, String> headers, Body body) {

    public static Request of(String method, String... path) {
        return new Request(method, List.of(path), Map.of(), Map.of(), Body.EMPTY);
    }

    /**
     * Reads a request line's target, such as {@code /api/v1/secrets?limit=1}.
     *
     * @throws IllegalArgumentException if it is not properly escaped
     */
    static Request parse(String method, String target, Map<String, String> headers, Body body) {
        String[] halves = target.split("\\?", 2);
        List<String> path = Arrays.stream(
                        URLDecoder.decode(halves[0].replace("+", "%2B"), UTF_8).split("/"))
                .filter(segment -> !segment.isEmpty())
                .toList();
        Map<String, String> query = new HashMap<>();
        WWWFormCodec.parse(halves.length < 2 ? "" : halves[1], UTF_8)
                .forEach(pair -> query.putIfAbsent(pair.getName(), Objects.requireNonNullElse(pair.getValue(), "")));
        return new Request(method, path, query, headers, body);
    }

    /** The reverse of {@link #parse}. */
    String target() {
        String parameters = query.entrySet().stream()
                .map(entry -> encode(entry.getKey()) + "=" + encode(entry.getValue()))
                .collect(Collectors.joining("&"));
        return path.stream().map(Request::encode).collect(Collectors.joining("/", "/", ""))
                + (parameters.isEmpty() ? "" : "?" + parameters);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Empty if absent. */
    public String parameter(String name) {
        return query.getOrDefault(name, "");
    }

    /** Empty if absent. */
    public String header(String name) {
        return headers.getOrDefault(name, "");
    }

    public Request withMethod(String other) {
        return new Request(other, path, query, headers, body);
    }

    public Request withPath(List<String> other) {
        return new Request(method, other, query, headers, body);
    }

    /** An empty value removes the parameter. */
    public Request withParameter(String name, String value) {
        return new Request(method, path, with(query, name, value), headers, body);
    }

    /** An empty value removes the header. */
    public Request withHeader(String name, String value) {
        return new Request(method, path, query, with(headers, name, value), body);
    }

    public Request withBody(Body other) {
        return new Request(method, path, query, headers, other);
    }

    private static Map<String, String> with(Map<String, String> map, String name, String value) {
        Map<String, String> copy = new HashMap<>(map);
        copy.compute(name, (unused, old) -> value.isEmpty() ? null : value);
        return copy;
    }
}
