package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/** Lists and watches of any resource in any cluster, in memory. An event's index in the log is its version. */
final class FakeServer implements Server {
    private record Event(String plural, String type, ObjectNode object) {}

    /** The URLs of the lists that were answered, without the requests for the server's version. */
    final List<String> lists = new CopyOnWriteArrayList<>();

    /** The names of the objects that were asked for singly. */
    final List<String> gets = new CopyOnWriteArrayList<>();

    private final List<Event> log = new ArrayList<>(List.of(new Event("", "", Json.object())));
    private Predicate<String> stalled = url -> false;
    private Predicate<String> refused = url -> false;
    private Predicate<String> broken = url -> false;
    private int refusal;
    private int refusals;
    private UnaryOperator<ObjectNode> schema = object -> object;
    private int restarts;

    /** Creates or changes an object. The JSON may use single quotes. */
    synchronized void put(String plural, String cluster, String name, String json) {
        ObjectNode object = (ObjectNode) Json.parse(json.replace('\'', '"'));
        object.withObjectProperty("metadata")
                .put("name", name)
                .put("uid", cluster + "-" + name)
                .withObjectProperty("annotations")
                .put("kcp.io/cluster", cluster)
                .put("kcp.io/path", "root:" + cluster);
        append(plural, "MODIFIED", object);
    }

    synchronized void delete(String plural, String cluster, String name) {
        append(plural, "DELETED", objects(plural).get(cluster + "-" + name).deepCopy());
    }

    /** Such lists and watches pass nothing on until this is called again. */
    synchronized void stall(Predicate<String> urls) {
        stalled = urls;
        notifyAll();
    }

    synchronized void refuse(Predicate<String> urls, int status) {
        refused = urls;
        refusal = status;
    }

    /** Such lists and watches throw an {@link Error}. */
    synchronized void crash(Predicate<String> urls) {
        broken = urls;
    }

    synchronized int refusals() {
        return refusals;
    }

    /** Changes what lists make of stored objects, as pruning and defaults do. */
    synchronized void serveBy(UnaryOperator<ObjectNode> newSchema) {
        schema = newSchema;
    }

    synchronized int backUp() {
        return log.size();
    }

    /** Ends all watches, and forgets all that came after the backup. */
    synchronized void restore(int backup) {
        log.subList(backup, log.size()).clear();
        restarts++;
        notifyAll();
    }

    @Override
    public synchronized Reply send(String method, String url, byte[] body) {
        if (!method.equals("GET")) {
            throw new AssertionError(method + " " + url);
        }
        String[] path = url.split("/");
        String name = path[path.length - 1];
        ObjectNode object = objects(path[path.length - 2]).get(clusterOf(url) + "-" + name);
        gets.add(name);
        return object == null
                ? new Reply(404, Json.bytes(Map.of("details", Map.of("name", name))), Duration.ZERO)
                : new Reply(200, Json.bytes(object), Duration.ZERO);
    }

    @Override
    public synchronized InputStream stream(String url, Duration lasts) throws IOException {
        if (broken.test(url)) {
            throw new LinkageError("on purpose");
        }
        if (refused.test(url)) {
            refusals++;
            throw new Refusal(new Reply(refusal, new byte[0], Duration.ZERO));
        }
        String plural = url.replaceAll("\\?.*", "").replaceAll(".*/", "");
        if (url.contains("watch=true")) {
            return new Watch(url, plural, Integer.parseInt(url.replaceAll(".*resourceVersion=", "")));
        }
        while (stalled.test(url)) {
            awaitChange();
        }
        String cluster = clusterOf(url);
        ObjectNode list = Json.object();
        list.putObject("metadata").put("resourceVersion", String.valueOf(log.size() - 1));
        objects(plural).forEach((uid, object) -> {
            if (cluster.equals("*") || uid.startsWith(cluster + "-")) {
                list.withArrayProperty("items").add(schema.apply(object.deepCopy()));
            }
        });
        if (!url.endsWith("limit=1")) {
            lists.add(url);
        }
        return new ByteArrayInputStream(Json.bytes(list));
    }

    private static String clusterOf(String url) {
        return url.contains("/clusters/") ? url.replaceAll(".*/clusters/([^/]+).*", "$1") : "*";
    }

    private void append(String plural, String type, ObjectNode object) {
        object.withObjectProperty("metadata").put("resourceVersion", String.valueOf(log.size()));
        log.add(new Event(plural, type, object));
        notifyAll();
    }

    private Map<String, ObjectNode> objects(String plural) {
        Map<String, ObjectNode> objects = new LinkedHashMap<>();
        log.stream()
                .filter(event -> event.plural.equals(plural))
                .forEach(event -> objects.compute(
                        event.object.at("/metadata/uid").asString(),
                        (uid, before) -> event.type.equals("DELETED") ? null : event.object));
        return objects;
    }

    private void awaitChange() throws InterruptedIOException {
        try {
            wait();
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    private final class Watch extends InputStream {
        private final String url;
        private final String plural;
        private final int began = restarts;
        private int position;
        private InputStream line = InputStream.nullInputStream();

        Watch(String url, String plural, int position) {
            this.url = url;
            this.plural = plural;
            this.position = position;
        }

        @Override
        public int read() throws IOException {
            return fill() ? line.read() : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return fill() ? line.read(into, offset, length) : -1;
        }

        private boolean fill() throws IOException {
            synchronized (FakeServer.this) {
                while (line.available() == 0 && began == restarts) {
                    if (stalled.test(url) || position + 1 >= log.size()) {
                        awaitChange();
                    } else if (log.get(++position).plural.equals(plural)) {
                        Event event = log.get(position);
                        String text = Json.object().put("type", event.type).set("object", event.object) + "\n";
                        line = new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
                    }
                }
                return line.available() > 0;
            }
        }
    }
}
