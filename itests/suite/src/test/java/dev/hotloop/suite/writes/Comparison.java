package dev.hotloop.suite.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Reply;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.testkit.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives one random sequence of writes to two objects: one through the client, and its twin by real server-side apply on
 * the direct route. After every step the two must be equal, or both writes must have been refused alike.
 */
final class Comparison {
    private static final int APPLIES = 5;
    private static final List<String> TWINS = List.of("ours", "real");

    private final Host host;
    private final Client client;
    private final ControlPlane server;
    private final String workspace;
    private final Kind<Untyped> kind;
    private final long seed;
    private final Random random;
    private final Documents documents;
    private final List<String> steps = new ArrayList<>();
    private boolean crowded;
    private boolean comparable = true;

    /** @param workspace as {@code server} names it */
    Comparison(Host host, Client client, ControlPlane server, String workspace, Kind<Untyped> kind, long seed) {
        this.host = host;
        this.client = client;
        this.server = server;
        this.workspace = workspace;
        this.kind = kind;
        this.seed = seed;
        // The first numbers of a Random barely differ between neighbouring seeds.
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.documents = new Documents(random);
    }

    /** {@code -Dsequences} and {@code -Dseed} choose how many, and the first. */
    static LongStream seeds(int byDefault) {
        long first = Long.getLong("seed", 1);
        return LongStream.range(first, first + Integer.getInteger("sequences", byDefault));
    }

    void run() {
        int managers = 1 + random.nextInt(3);
        try {
            apply("m0", documents.main(kind), true);
            for (int applies = 1; applies < APPLIES && comparable; applies++) {
                if (managers > 1) {
                    disturb();
                }
                String manager = "m" + random.nextInt(managers);
                JsonNode status = random.nextInt(5) < 2 ? documents.status(kind) : null;
                if (status != null) {
                    apply(manager, Json.object().set("status", status), true);
                } else {
                    apply(manager, documents.main(kind), random.nextInt(4) > 0);
                }
            }
        } finally {
            TWINS.forEach(twin -> server.request(workspace, "DELETE", url(twin), null));
        }
    }

    /** What happens to an object besides applies. */
    private void disturb() {
        switch (random.nextInt(16)) {
            case 0, 1, 2 -> update("someone", documents.main(kind));
            case 3 -> update("someone", Json.parse("{\"metadata\": {\"managedFields\": [{}]}}"));
            case 4 -> {
                crowded = true;
                // They sort after the appliers, whose entries are therefore the first that the server folds.
                for (int other = 0; other < 11; other++) {
                    update("other" + other, Json.parse("{\"metadata\": {\"labels\": {\"o" + other + "\": \"x\"}}}"));
                }
            }
            default -> {}
        }
    }

    private void update(String manager, JsonNode mergePatch) {
        steps.add(manager + " patches " + mergePatch);
        TWINS.forEach(twin -> server.request(workspace, "PATCH", url(twin) + "?fieldManager=" + manager, mergePatch));
    }

    private void apply(String manager, ObjectNode document, boolean force) {
        boolean status = document.has("status");
        steps.add(manager + (force ? " forces " : " applies ") + document);
        Reply real = server.request(
                workspace,
                "PATCH",
                url("real") + (status ? "/status" : "") + "?fieldManager=" + manager + "&force=" + force,
                named("real", document).json());
        Untyped ours = named("ours", document);
        Client writer = client.as(manager);
        Runnable write = status
                ? () -> writer.applyStatus(ours, document.get("status"))
                : force ? () -> writer.forceApply(ours) : () -> writer.apply(ours);

        if (madeANull(real)) {
            write.run();
            assertThat(stored("ours").toString()).as(this::story).doesNotContain(":null");
            comparable = false;
            return;
        }
        long before = host.writes();
        assertThat(outcome(write))
                .as(() -> story() + "\nThe server said: " + real.message())
                .isEqualTo(real.ok() ? 200 : real.status());
        assertThat(stored("ours")).as(this::story).isEqualTo(stored("real"));
        if (real.ok()) {
            long after = host.writes();
            assertThat(after - before).as(this::story).isLessThanOrEqualTo(status ? 2 : 1);
            if (crowded) {
                // The server may have folded the new entry at once, and one write takes its fields back.
                write.run();
                assertThat(host.writes() - after).as(this::story).isLessThanOrEqualTo(1);
                after = host.writes();
            }
            write.run();
            assertThat(host.writes()).as(() -> story() + "\nand the same again").isEqualTo(after);
        }
    }

    /**
     * Before Kubernetes 1.36, real apply turns a map that it empties into null, which a custom kind stores or refuses. The client
     * leaves it empty, as later servers do, so the twins part there.
     */
    private boolean madeANull(Reply real) {
        boolean made = real.ok()
                ? real.body().toString().contains(":null")
                : real.message().contains("Invalid value: \"null\"");
        return made
                && kind.equals(Documents.GIZMO)
                && server.request(workspace, "GET", "/version", null)
                                .body()
                                .path("minor")
                                .asInt()
                        < 36;
    }

    private static int outcome(Runnable write) {
        try {
            write.run();
            return 200;
        } catch (ApiException.Conflict e) {
            return 409;
        } catch (ApiException.Invalid e) {
            return 422;
        }
    }

    private JsonNode stored(String twin) {
        Reply reply = server.request(workspace, "GET", url(twin), null);
        assertThat(reply.status()).as(this::story).isEqualTo(200);
        ObjectNode object = (ObjectNode) reply.body();
        object.withObjectProperty("metadata").retain("labels", "annotations");
        if (object.path("spec") instanceof ObjectNode spec) {
            spec.remove(List.of("clusterIP", "clusterIPs"));
        }
        return object;
    }

    private Untyped named(String twin, ObjectNode document) {
        ObjectNode object = document.deepCopy();
        object.put("apiVersion", kind.apiVersion()).put("kind", kind.name());
        object.withObjectProperty("metadata").put("name", twin + "-" + seed).put("namespace", "default");
        return new Untyped(kind, object);
    }

    private String url(String twin) {
        return (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion() + "/namespaces/default/"
                + kind.plural() + "/" + twin + "-" + seed;
    }

    private String story() {
        return (kind.name() + ", seed " + seed + "\n" + String.join("\n", steps)).replace("%", "%%");
    }
}
