package dev.hotloop.runtime.internal.cache;

import java.io.ByteArrayOutputStream;

/** Turns the bytes of one API object into a {@link Stored}, in one pass and without a tree. */
public final class Scanner {
    private static final byte[] METADATA = Cursor.name("metadata");
    private static final byte[] NAME = Cursor.name("name");
    private static final byte[] NAMESPACE = Cursor.name("namespace");
    private static final byte[] UID = Cursor.name("uid");
    private static final byte[] RESOURCE_VERSION = Cursor.name("resourceVersion");
    private static final byte[] GENERATION = Cursor.name("generation");
    private static final byte[] DELETION = Cursor.name("deletionTimestamp");
    private static final byte[] ANNOTATIONS = Cursor.name("annotations");
    private static final byte[] CLUSTER = Cursor.name("kcp.io/cluster");
    private static final byte[] MANAGED_FIELDS = Cursor.name("managedFields");
    private static final byte[] TIME = Cursor.name("time");

    private final Cursor json;
    private final boolean byNamespace;
    private String cluster;
    private String namespace = "";
    private String name = "";
    private String resourceVersion = "";
    private long uid;
    private long generation;
    private boolean deleting;
    private Owners owners = Owners.NONE;
    private int cutStart;
    private int cutEnd;

    /** @param cluster for an object that does not name its own */
    Scanner(Cursor json, String cluster) {
        this.json = json;
        this.cluster = cluster;
        this.byNamespace = cluster.startsWith(Key.BY_NAMESPACE);
    }

    /** @throws IllegalArgumentException if the bytes are no JSON object */
    public static Stored scan(byte[] object, String cluster) {
        return new Scanner(new Cursor(object, 0, object.length), cluster).scan(Bounds.NONE);
    }

    /** Reads the object at the cursor. Of one that is out of bounds, only the identity is kept. */
    Stored scan(Bounds bounds) {
        if (json.peek() != '{') {
            throw new IllegalArgumentException("the server's answer is no API object");
        }
        int start = json.position();
        cutStart = cutEnd = start;
        int depth = 1;
        json.enter('{');
        while (json.nextField()) {
            if (!json.named(METADATA)) {
                depth = Math.max(depth, 1 + json.skip());
            } else if (json.enter('{')) {
                metadata();
            }
        }
        int end = json.position();
        byte[] kept = null;
        if (end - start <= bounds.bytes() && depth <= bounds.depth()) {
            kept = new byte[cutStart - start + end - cutEnd];
            System.arraycopy(json.bytes(), start, kept, 0, cutStart - start);
            System.arraycopy(json.bytes(), cutEnd, kept, cutStart - start, end - cutEnd);
        }
        if (kept != null && name.equals(WebhookSecret.NAME) && namespace.equals("default")) {
            kept = WebhookSecret.withoutData(kept);
        }
        long version = numeric(resourceVersion);
        Key key = byNamespace ? Key.byNamespace(namespace, name) : new Key(cluster, namespace, name);
        return new Stored(key, uid, version, generation, deleting, owners, kept);
    }

    /** As the server wrote it, once the object has been scanned. */
    String resourceVersion() {
        return resourceVersion;
    }

    /** 0 for a resourceVersion that is no number. */
    static long numeric(String resourceVersion) {
        try {
            return Long.parseLong(resourceVersion);
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    private void metadata() {
        int first = json.position();
        for (int previousEnd = first; json.nextField(); previousEnd = json.position()) {
            if (cutEnd > cutStart && cutStart == first && cutEnd == previousEnd) {
                // The field that is cut out came first, so the comma after it goes too.
                cutEnd = json.fieldStart();
            }
            if (json.named(NAME)) {
                name = json.string();
            } else if (json.named(NAMESPACE)) {
                namespace = json.string();
            } else if (json.named(UID)) {
                uid = json.digest();
            } else if (json.named(RESOURCE_VERSION)) {
                resourceVersion = json.string();
            } else if (json.named(GENERATION)) {
                generation = json.number();
            } else if (json.named(DELETION)) {
                deleting = !json.string().isEmpty();
            } else if (json.named(ANNOTATIONS)) {
                annotations();
            } else if (json.named(MANAGED_FIELDS)) {
                managedFields();
                cutStart = previousEnd;
                cutEnd = json.position();
            } else {
                json.skip();
            }
        }
    }

    private void annotations() {
        if (json.enter('{')) {
            while (json.nextField()) {
                if (json.named(CLUSTER)) {
                    cluster = json.string();
                } else {
                    json.skip();
                }
            }
        }
    }

    private void managedFields() {
        if (!json.enter('[')) {
            return;
        }
        ByteArrayOutputStream timeless = new ByteArrayOutputStream(512);
        timeless.write('[');
        while (json.nextItem()) {
            if (json.enter('{')) {
                if (timeless.size() > 1) {
                    timeless.write(',');
                }
                entry(timeless);
            }
        }
        timeless.write(']');
        owners = Owners.of(timeless.toByteArray());
    }

    private void entry(ByteArrayOutputStream timeless) {
        timeless.write('{');
        int empty = timeless.size();
        while (json.nextField()) {
            json.skip();
            if (!json.named(TIME)) {
                if (timeless.size() > empty) {
                    timeless.write(',');
                }
                timeless.write(json.bytes(), json.fieldStart(), json.position() - json.fieldStart());
            }
        }
        timeless.write('}');
    }
}
