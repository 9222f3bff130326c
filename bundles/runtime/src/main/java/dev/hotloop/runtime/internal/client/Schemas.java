package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.merge.OpenApi;
import dev.hotloop.runtime.internal.merge.Schema;
import dev.hotloop.runtime.internal.support.Recent;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The schemas that the server merges by, read from its {@code /openapi/v3} on first use. Thread-safe. */
final class Schemas {
    private static final int DOCUMENTS = 1000;
    /** The change of a kind that no controller watches goes unnoticed until then. */
    private static final Duration LIFETIME = Duration.ofMinutes(10);
    /** A tenant's or an author's mistake must not make every write read the document again. */
    private static final Duration LEAST_LIFETIME = Duration.ofSeconds(1);
    /** The server describes a new kind a moment after it serves it. */
    private static final int TRIES = 25;

    private static final Duration PAUSE = Duration.ofMillis(200);

    /** @param scope the export, or else the cluster whose own kinds these are, or empty for built-in kinds */
    private record Id(String scope, String group, String version) {}

    private record Document(Map<String, Schema> kinds, long changes, long readAt) {}

    private static final class Entry {
        /** Held while the document is read, so that many workers make one request. */
        final ReentrantLock reading = new ReentrantLock();

        volatile @Nullable Document document;
    }

    private final Recent<Id, Entry> entries = new Recent<>(() -> DOCUMENTS);
    private final Server server;
    private final Supplier<String> provider;
    private final LongSupplier changes;
    private final LongSupplier nanos;

    /**
     * @param provider gives the URL of the provider's workspace
     * @param changes grows whenever a served schema changes
     */
    Schemas(Server server, Supplier<String> provider, LongSupplier changes, LongSupplier nanos) {
        this.server = server;
        this.provider = provider;
        this.changes = changes;
        this.nanos = nanos;
    }

    /** @param written if it has a field that the known schema lacks, the schema is read again */
    Schema of(Remote remote, String export, JsonNode written) {
        ApiResource resource = remote.resource();
        String scope = !export.isEmpty() ? export : resource.builtIn() ? "" : "/" + remote.cluster();
        Entry entry = entry(new Id(scope, resource.group(), resource.version()));
        for (int tries = 1; tries <= TRIES; tries++) {
            Document known = entry.document;
            Schema schema = known == null ? null : known.kinds.get(resource.kind());
            if (known != null && schema != null && isCurrent(known, schema, written)) {
                return schema;
            }
            schema = refresh(entry, known, remote).kinds.get(resource.kind());
            if (schema != null) {
                return schema;
            }
            pause();
        }
        throw new ApiException.Unavailable("The server has no schema for " + resource + " in " + remote.workspace()
                + ". Check that the export has or claims the kind, and run `hotloop install` and `hotloop bind`.");
    }

    private boolean isCurrent(Document document, Schema schema, JsonNode written) {
        long age = nanos.getAsLong() - document.readAt;
        return document.changes == changes.getAsLong()
                && age < LIFETIME.toNanos()
                && (age < LEAST_LIFETIME.toNanos() || !schema.lacksFieldOf(written));
    }

    private synchronized Entry entry(Id id) {
        Entry entry = entries.get(id);
        if (entry == null) {
            entry = new Entry();
            entries.put(id, entry);
        }
        return entry;
    }

    @SuppressWarnings("ReferenceEquality") // Another thread has read it meanwhile if it is no longer the same object.
    private Document refresh(Entry entry, @Nullable Document outdated, Remote remote) {
        boolean locked = awaitTurn(entry);
        try {
            Document document = entry.document;
            if (document == null || document == outdated) {
                long seen = changes.getAsLong();
                document = new Document(read(remote), seen, nanos.getAsLong());
                entry.document = document;
            }
            return document;
        } finally {
            if (locked) {
                entry.reading.unlock();
            }
        }
    }

    /** Gives up after a second, since the present reader may be asking through a workspace that does not answer. */
    private static boolean awaitTurn(Entry entry) {
        try {
            return entry.reading.tryLock(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ApiException.Unavailable("The caller was interrupted while it waited for a schema.");
        }
    }

    /** A virtual workspace does not say which maps of a built-in kind are atomic, and an initializer may not be allowed to ask for kcp's own kinds. The provider's workspace has both. */
    private Map<String, Schema> read(Remote remote) {
        boolean shared =
                remote.resource().builtIn() || remote.resource().group().endsWith(".kcp.io");
        Map<String, Schema> kinds = shared ? read(remote, provider.get()) : Map.of();
        return kinds.containsKey(remote.resource().kind()) ? kinds : read(remote, remote.url());
    }

    private Map<String, Schema> read(Remote remote, String workspaceUrl) {
        ApiResource resource = remote.resource();
        String failed = "Cannot read the schema of " + resource + " in " + remote.workspace();
        String url = workspaceUrl + "/openapi/v3/" + (resource.group().isEmpty() ? "api" : "apis/" + resource.group())
                + "/" + resource.version();
        try (InputStream document = server.stream(url, Duration.ZERO)) {
            return OpenApi.kinds(document, resource.group(), resource.version());
        } catch (Server.Refusal refusal) {
            if (refusal.reply().status() == 404) {
                return Map.of();
            }
            throw refusal.reply().failure(failed);
        } catch (IOException | JacksonException e) {
            throw Refusals.unknownOutcome(failed, e);
        }
    }

    private static void pause() {
        try {
            Thread.sleep(PAUSE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Refusals.unknownOutcome("The wait for a schema was interrupted", e);
        }
    }
}
