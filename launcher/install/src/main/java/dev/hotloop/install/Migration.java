package dev.hotloop.install;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Has the server store each object of a kind again, in every workspace, so that none is left in an older version. Only one
 * page of objects is held at a time.
 *
 * <p>Once every workspace stores the new version, any write migrates an object. So a migration that resumes needs only the
 * resource version at which the first one began, and skips what has been written since.
 */
public final class Migration {
    public static final int DEFAULT_CONCURRENCY = 4;

    private static final int PASSES = 3;
    private static final long REPORT_NANOS = Duration.ofSeconds(2).toNanos();

    private final ServedKind kind;
    private final int concurrency;
    private final Consumer<String> report;
    private final Rewriter rewriter;
    private long rewritten;
    private long lastReport = System.nanoTime();

    Migration(ServedKind kind, int concurrency) {
        this.kind = kind;
        this.concurrency = concurrency;
        this.report = line -> kind.provider().report().accept(kind.id() + ": " + line);
        this.rewriter = new Rewriter(kind);
    }

    /**
     * Blocks until all objects are rewritten, and records that.
     *
     * @param provider the path of the workspace that holds the exports
     * @param resource such as {@code disks.example.com}
     * @param concurrency how many objects are written at once
     * @param report gets lines of progress, and one for each object that could not be rewritten. Any thread may call it.
     * @throws InstallException if an object is left. Nothing is then recorded as finished.
     */
    public static void run(
            ControlPlane plane, String provider, String resource, int concurrency, Consumer<String> report) {
        for (ServedKind kind : ServedKind.find(new Store(plane, provider, report), resource)) {
            new Migration(kind, concurrency).run();
        }
    }

    private void run() {
        MigrationRecord record = new MigrationRecord(kind);
        report.accept("waiting until every workspace stores " + kind.storedVersion());
        kind.awaitInForce();
        Map<String, String> since = record.since();
        BiPredicate<String, JsonNode> pending =
                (endpoint, object) -> !rewriter.isSettled(object) || !isNewer(object, since.getOrDefault(endpoint, ""));
        Map<String, String> now = new TreeMap<>();
        long total = count(pending, now);
        if (since.isEmpty()) {
            record.begin(now);
        }
        report.accept((since.isEmpty() ? "" : "resuming, with ") + objects(total) + " to rewrite");
        rewriteAll(pending, total);
        // A workspace that was bound meanwhile can have an older schema, if its shard lags.
        kind.requireInForce();
        record.finish();
        report.accept("every object is stored as " + kind.storedVersion() + "; " + objects(rewritten) + " rewritten");
    }

    /** Rewrites the objects that have a {@code managedFields} entry of one of the versions, which are no longer served. */
    void moveOwnersFrom(List<String> versions) {
        kind.awaitInForce();
        BiPredicate<String, JsonNode> pending = (endpoint, object) -> FieldOwners.versionsOf(object).stream()
                .anyMatch(apiVersion -> versions.contains(apiVersion.substring(apiVersion.indexOf('/') + 1)));
        // A write that was under way can add an entry behind a pass, so the last pass must find none.
        for (int pass = 1; ; pass++) {
            long total = count(pending, new TreeMap<>());
            if (total == 0) {
                return;
            }
            if (pass > PASSES) {
                throw new InstallException("objects are still written through it; try again");
            }
            report.accept("moving the field owners of " + objects(total) + " out of " + String.join(" and ", versions));
            rewritten = 0;
            rewriteAll(pending, total);
        }
    }

    /** @param listedAt gets the resource version of each endpoint's list */
    private long count(BiPredicate<String, JsonNode> pending, Map<String, String> listedAt) {
        long[] total = {0};
        forEachPage((endpoint, page) -> {
            listedAt.putIfAbsent(endpoint, page.at("/metadata/resourceVersion").asString(""));
            total[0] += page.path("items")
                    .valueStream()
                    .filter(object -> pending.test(endpoint, object))
                    .count();
        });
        return total[0];
    }

    /** A 404 or 403 can mean that an object is gone, or only out of reach. The next list tells which. */
    private void rewriteAll(BiPredicate<String, JsonNode> pending, long total) {
        Map<String, String> failed = pass(pending, total);
        for (int pass = 2; pass <= PASSES && !failed.isEmpty(); pass++) {
            Set<String> again = failed.keySet();
            Polling.sleep(500);
            failed = pass((endpoint, object) -> again.contains(rewriter.nameOf(object)), total);
        }
        if (!failed.isEmpty()) {
            failed.forEach((name, reason) -> report.accept("could not rewrite " + name + ": " + reason));
            throw new InstallException(objects(failed.size()) + " of " + kind.id() + " could not be rewritten ("
                    + Tenants.some(new TreeSet<>(failed.keySet())) + "); correct or delete them, and run this again");
        }
    }

    /** @return why each object that is left was not rewritten, by its name */
    private Map<String, String> pass(BiPredicate<String, JsonNode> pending, long total) {
        Map<String, String> failed = new ConcurrentHashMap<>();
        ExecutorService pool = Executors.newFixedThreadPool(concurrency);
        try {
            forEachPage((endpoint, page) -> {
                List<Future<?>> writes = new ArrayList<>();
                for (JsonNode object : page.path("items")) {
                    if (pending.test(endpoint, object)) {
                        writes.add(pool.submit(() -> rewriter.rewrite(endpoint, (ObjectNode) object)
                                .ifPresentOrElse(
                                        reason -> failed.put(rewriter.nameOf(object), reason), () -> advance(total))));
                    }
                }
                writes.forEach(Migration::await);
            });
        } finally {
            pool.shutdownNow();
        }
        return new TreeMap<>(failed);
    }

    private synchronized void advance(long total) {
        rewritten++;
        if (System.nanoTime() - lastReport > REPORT_NANOS) {
            lastReport = System.nanoTime();
            report.accept("rewrote " + rewritten + " of " + Math.max(rewritten, total));
        }
    }

    /** One object that cannot be converted fails a whole list. In another version the list may work, and name it. */
    private void forEachPage(BiConsumer<String, JsonNode> action) {
        Tenants tenants = kind.tenants();
        for (String endpoint : tenants.endpoints()) {
            Iterator<JsonNode> versions =
                    SchemaComparison.servedVersions(kind.spec()).iterator();
            Reply last;
            do {
                String collection =
                        "/apis/" + SchemaComparison.apiVersion(kind.spec(), versions.next()) + "/" + kind.plural();
                last = tenants.pages(endpoint, collection, page -> action.accept(endpoint, page));
            } while (last.status() >= 429 && versions.hasNext());
            last.orFail("list " + kind.id() + " at " + endpoint);
        }
    }

    private static void await(Future<?> write) {
        try {
            write.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InstallException("the migration was interrupted; run it again to resume", e);
        }
    }

    /** The resource versions of one server are increasing numbers. Where they are not, nothing is skipped. */
    private static boolean isNewer(JsonNode object, String since) {
        String version = object.at("/metadata/resourceVersion").asString("");
        return since.matches("\\d{1,18}")
                && version.matches("\\d{1,18}")
                && Long.parseLong(version) > Long.parseLong(since);
    }

    static String objects(long count) {
        return count + (count == 1 ? " object" : " objects");
    }
}
