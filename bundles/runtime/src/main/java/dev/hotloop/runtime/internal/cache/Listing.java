package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * All the objects of a collection, as they were at one resourceVersion. Pages are read one object at a time.
 *
 * @param skipped the clusters of which some objects were left out
 */
public record Listing(List<Stored> objects, String resourceVersion, Set<String> skipped) {
    private static final int PAGE = 500;
    /** The server builds a page whole, so 500 large objects can outlast a request. Follows a slow or heavy page. */
    private static final int SMALL_PAGE = 20;

    private static final int HEAVY_PAGE = 4 << 20;
    private static final byte[] ITEMS = Cursor.name("items");
    private static final byte[] METADATA = Cursor.name("metadata");
    private static final byte[] CONTINUE = Cursor.name("continue");
    private static final byte[] RESOURCE_VERSION = Cursor.name("resourceVersion");

    /** Takes the objects of a list as they arrive. */
    public interface Sink {
        void add(Stored object);

        /** The list begins again. */
        void clear();
    }

    private record Page(String resourceVersion, String next) {}

    private enum Field {
        ITEMS,
        METADATA,
        OTHER,
        END
    }

    /**
     * @param url may have a query
     * @param cluster for objects that do not name their own
     * @return the list's resourceVersion
     */
    public static String stream(Server server, String url, String cluster, Bounds bounds, Sink objects)
            throws IOException {
        Page page = new Page("", "");
        int smallPages = 0;
        while (page.resourceVersion.isEmpty() || !page.next.isEmpty()) {
            String query = "limit=" + (smallPages > 0 ? SMALL_PAGE : PAGE)
                    + (page.next.isEmpty() ? "" : "&continue=" + escape(page.next));
            long[] bytes = {0};
            try {
                page = page(server, with(url, query), cluster, bounds, object -> {
                    bytes[0] += object.size() + 1;
                    objects.add(object);
                });
                smallPages = Math.max(smallPages - 1, bytes[0] > HEAVY_PAGE ? 1 : 0);
            } catch (IOException e) {
                int status =
                        e instanceof Server.Refusal refusal ? refusal.reply().status() : 0;
                if (status == 410 && !page.next.isEmpty()) {
                    // The server dropped the list's version before the last page, and would again. One request cannot
                    // expire.
                    objects.clear();
                    return page(server, url, cluster, bounds, objects::add).resourceVersion;
                }
                boolean tooSlow = status == 504 || e.getCause() instanceof SocketTimeoutException;
                if (!tooSlow || smallPages > 0 || bytes[0] > 0) {
                    throw e;
                }
                smallPages = PAGE / SMALL_PAGE;
            }
        }
        return page.resourceVersion;
    }

    /** Like {@link #stream}, but holds all the objects, and counts them as part of that read. */
    public static List<Stored> read(Server server, String url, String cluster, Reads.Read read) throws IOException {
        List<Stored> objects = new ArrayList<>();
        Set<Owners> owners = new HashSet<>();
        stream(server, url, cluster, Bounds.NONE, new Sink() {
            @Override
            public void add(Stored object) {
                read.add(object.size()
                        + (owners.add(object.owners()) ? object.owners().weight() : 0));
                objects.add(object);
            }

            @Override
            public void clear() {
                objects.clear();
                owners.clear();
                read.close();
            }
        });
        return objects;
    }

    /** The version that a list would have now. */
    static long currentVersion(Server server, String url) throws IOException {
        return Scanner.numeric(page(server, with(url, "limit=1"), "", Bounds.IDENTITY, any -> {}).resourceVersion);
    }

    public static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    static String with(String url, String query) {
        return url + (url.indexOf('?') < 0 ? '?' : '&') + query;
    }

    /** 0 if the server's is no number. */
    long version() {
        return Scanner.numeric(resourceVersion);
    }

    private static Page page(Server server, String url, String cluster, Bounds bounds, Consumer<Stored> objects)
            throws IOException {
        Page page = new Page("", "");
        try (InputStream in = server.stream(url, Duration.ZERO)) {
            JsonStream json = new JsonStream(in);
            Field field = json.read(cursor -> cursor.enter('{') ? nextField(cursor) : Field.END);
            for (; field != Field.END; field = json.read(Listing::nextField)) {
                if (field == Field.METADATA) {
                    page = json.read(Listing::metadata);
                }
                while (field == Field.ITEMS && json.read(Cursor::nextItem)) {
                    objects.accept(json.read(cursor -> new Scanner(cursor, cluster).scan(bounds)));
                }
            }
            // A connection is used again only if its answer was read to the end.
            in.transferTo(OutputStream.nullOutputStream());
        }
        if (page.resourceVersion.isEmpty()) {
            // Taking this for an empty list would report every object as deleted.
            throw new IOException("the server's answer is no list of API objects");
        }
        return page;
    }

    /** Stops before the metadata, inside the items, or after any other field. */
    private static Field nextField(Cursor json) {
        if (!json.nextField()) {
            return Field.END;
        }
        if (json.named(METADATA)) {
            return Field.METADATA;
        }
        if (!json.named(ITEMS)) {
            json.skip();
        } else if (json.enter('[')) {
            return Field.ITEMS;
        }
        // Fails if the value, such as null, was cut short by the end of the buffer.
        json.peek();
        return Field.OTHER;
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
