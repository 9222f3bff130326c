package dev.hotloop.install;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How far the migration of a kind has come, in an annotation of its APIExport or CRD. That holds an entry for each
 * resource: {@code {"version": "v1", "since": {ENDPOINT: RESOURCE_VERSION}}} while it runs, and
 * {@code {"version": "v1", "finished": true}} afterwards. A provider cannot shorten the {@code storageVersions} of its
 * tenants' bindings, so on kcp this is the only sign that a version holds no objects. A CRD has
 * {@code status.storedVersions} for that.
 */
record MigrationRecord(ServedKind kind) {
    private static final String ANNOTATION = "hotloop.dev/migrations";

    boolean isFinished() {
        return entry(read()).path("finished").asBoolean(false);
    }

    /** By endpoint, the resource version at which an unfinished migration began. Empty if there is none. */
    Map<String, String> since() {
        Map<String, String> since = new TreeMap<>();
        entry(read()).path("since").forEachEntry((endpoint, version) -> since.put(endpoint, version.asString()));
        return since;
    }

    void begin(Map<String, String> since) {
        ObjectNode entry = newEntry();
        since.forEach(entry.putObject("since")::put);
        edit(holder -> set(holder, entry));
    }

    void finish() {
        edit(holder -> {
            if (entry(holder).isMissingNode() || !storesTheSame(holder)) {
                throw new InstallException("the stored version of " + kind.id()
                        + " changed during the migration, so it is not recorded as finished; run it again");
            }
            if (kind.isOnKcp()) {
                set(holder, newEntry().put("finished", true));
            } else {
                shortenStoredVersions(holder);
            }
        });
        if (!kind.isOnKcp()) {
            forget();
        }
    }

    /** Must come before the stored version changes, since it may later change back. */
    void forget() {
        edit(holder -> Documents.annotate(holder, ANNOTATION, entries(holder).without(kind.id())));
    }

    private boolean storesTheSame(ObjectNode holder) {
        return kind.isOnKcp()
                ? ServedKind.find(kind.provider(), kind.id()).stream()
                        .anyMatch(now -> now.export().equals(kind.export())
                                && now.storedVersion().equals(kind.storedVersion()))
                : new ServedKind(kind.provider(), "", holder).storedVersion().equals(kind.storedVersion());
    }

    private void shortenStoredVersions(ObjectNode crd) {
        ObjectNode patch = Documents.JSON.createObjectNode();
        patch.putObject("metadata").set("resourceVersion", crd.at("/metadata/resourceVersion"));
        patch.putObject("status").putArray("storedVersions").add(kind.storedVersion());
        kind.provider()
                .plane()
                .request("", "PATCH", Crds.CRDS + "/" + kind.id() + "/status", patch)
                .orFail("set the storedVersions of " + kind.id());
    }

    private JsonNode entry(JsonNode holder) {
        JsonNode entry = entries(holder).path(kind.id());
        return entry.path("version").asString("").equals(kind.storedVersion()) ? entry : Documents.JSON.missingNode();
    }

    private ObjectNode newEntry() {
        return Documents.JSON.createObjectNode().put("version", kind.storedVersion());
    }

    private void set(ObjectNode holder, ObjectNode entry) {
        Documents.annotate(holder, ANNOTATION, entries(holder).set(kind.id(), entry));
    }

    /** A damaged annotation counts as none, which only means that a migration must be repeated. */
    private static ObjectNode entries(JsonNode holder) {
        String text = holder.at("/metadata/annotations").path(ANNOTATION).asString("{}");
        try {
            return Documents.JSON.readTree(text) instanceof ObjectNode all ? all : Documents.JSON.createObjectNode();
        } catch (JacksonException e) {
            return Documents.JSON.createObjectNode();
        }
    }

    private ObjectNode holder() {
        return kind.isOnKcp() ? Documents.named(Exports.API, "APIExport", kind.export()) : Crds.named(kind.id());
    }

    private ObjectNode read() {
        return kind.provider()
                .find(holder())
                .orElseThrow(() -> new InstallException(
                        kind.provider().describe(holder()) + " was deleted; run `hotloop install` again"));
    }

    private void edit(Consumer<ObjectNode> change) {
        Store provider = kind.provider();
        new Store(provider.plane(), provider.workspace(), line -> {}).put(read(), live -> {
            change.accept(live);
            return live;
        });
    }
}
