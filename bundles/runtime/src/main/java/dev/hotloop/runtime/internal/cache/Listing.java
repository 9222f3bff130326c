package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.internal.http.Server;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** All the objects of a collection, as they were at one resourceVersion. */
public record Listing(List<Stored> objects, String resourceVersion) {
    private static final int PAGE = 500;
    private static final byte[] ITEMS = Cursor.name("items");
    private static final byte[] METADATA = Cursor.name("metadata");
    private static final byte[] CONTINUE = Cursor.name("continue");
    private static final byte[] RESOURCE_VERSION = Cursor.name("resourceVersion");

    /**
     * @param url may have a query
     * @param cluster for objects that do not name their own
     */
    public static Listing fetch(Server server, String url, String cluster, Bounds bounds) throws IOException {
        List<Stored> objects = new ArrayList<>();
        Page page = new Page("", "");
        do {
            String query = "limit=" + PAGE + (page.next.isEmpty() ? "" : "&continue=" + escape(page.next));
            try (InputStream in = server.stream(with(url, query), Duration.ZERO)) {
                page = read(in.readAllBytes(), cluster, bounds, objects);
            } catch (IllegalArgumentException e) {
                throw new IOException(e.getMessage(), e);
            }
        } while (!page.next.isEmpty());
        return new Listing(objects, page.resourceVersion);
    }

    public static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    static String with(String url, String query) {
        return url + (url.indexOf('?') < 0 ? '?' : '&') + query;
    }

    private record Page(String resourceVersion, String next) {}

    private static Page read(byte[] bytes, String cluster, Bounds bounds, List<Stored> objects) {
        Cursor json = new Cursor(bytes, 0, bytes.length);
        Page page = new Page("", "");
        boolean object = json.enter('{');
        while (object && json.nextField()) {
            if (json.named(METADATA)) {
                page = metadata(json);
            } else if (!json.named(ITEMS)) {
                json.skip();
            } else if (json.enter('[')) {
                while (json.nextItem()) {
                    objects.add(new Scanner(json, cluster).scan(bounds));
                }
            }
        }
        if (page.resourceVersion.isEmpty()) {
            // Taking this for an empty list would report every object as deleted.
            throw new IllegalArgumentException("the server's answer is no list of API objects");
        }
        return page;
    }

    private static Page metadata(Cursor json) {
        String resourceVersion = "";
        String next = "";
        boolean object = json.enter('{');
        while (object && json.nextField()) {
            if (json.named(RESOURCE_VERSION)) {
                resourceVersion = json.string();
            } else if (json.named(CONTINUE)) {
                next = json.string();
            } else {
                json.skip();
            }
        }
        return new Page(resourceVersion, next);
    }
}
