package dev.hotloop.install;

import dev.hotloop.install.SchemaChange.Effect;
import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Manifests;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What installing some jars would mean for the tenants. Working it out writes nothing. */
final class Upgrade {
    private final Store provider;
    private final List<String> harmless = new ArrayList<>();
    private final List<String> breaking = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<Runnable> firstWrites = new ArrayList<>();
    private final WebhookEndpoint hosts;
    private final boolean allowsBreaking;
    private Manifests manifests;

    /**
     * @param exists whether the provider workspace does
     * @param allowsBreaking whether the {@link #firstWrites} go on when they find a breaking change
     */
    Upgrade(Store provider, Manifests given, boolean exists, WebhookEndpoint hosts, boolean allowsBreaking) {
        this.provider = provider;
        this.hosts = hosts;
        this.allowsBreaking = allowsBreaking;
        this.manifests = given;
        for (String name : given.exports()) {
            Export wanted = Exports.withPatch(given.export(name));
            if (!provider.plane().isKcp()) {
                wanted.resources().forEach(served -> compareCrd(name, served));
            } else {
                compareExport(exists ? provider.find(wanted.json()) : Optional.empty(), wanted);
            }
        }
    }

    /** The given ones, with the address of their conversion webhook and the versions that they must keep. */
    Manifests manifests() {
        return manifests;
    }

    /** A line for each change that is not known to be harmless. */
    List<String> breaking() {
        return breaking;
    }

    List<String> harmless() {
        return harmless;
    }

    /** A line for each thing that is left to do, such as a new claim that tenants have yet to accept. */
    List<String> notes() {
        return notes;
    }

    /** What must be done before the {@link #manifests} are written. */
    List<Runnable> firstWrites() {
        return firstWrites;
    }

    private void compareExport(Optional<ObjectNode> live, Export wanted) {
        if (live.isPresent() && !Documents.isOurs(live.get())) {
            return;
        }
        Export present = live.map(Export::of).orElse(new Export(wanted.name(), List.of(), List.of()));
        for (Export.Served served : wanted.resources()) {
            Optional<String> name = present.schemaOf(served.id());
            if (name.isEmpty()) {
                add(served, harmless, "the kind is added");
            } else if (!name.get().equals(served.schema())) {
                provider.find(Exports.schemaNamed(name.get()))
                        .ifPresentOrElse(
                                old -> compare(served, new ServedKind(provider, wanted.name(), old)),
                                () -> add(
                                        served,
                                        breaking,
                                        "the served schema " + name.get()
                                                + " was deleted, so the new one cannot be compared with it"));
            }
        }
        for (Export.Claimed claim : wanted.claims()) {
            if (live.isPresent() && !present.covers(claim)) {
                new Tenants(provider, wanted.name()).yetToAccept(claim).ifPresent(notes::add);
            }
        }
    }

    private void compareCrd(String export, Export.Served served) {
        Optional<ObjectNode> live = provider.find(Crds.named(served.id()));
        if (live.isEmpty()) {
            add(served, harmless, "the kind is added");
        } else if (Documents.isOurs(live.get())) {
            compare(served, new ServedKind(provider, export, live.get()));
        }
    }

    /** For a kind that has nothing to be compared with. */
    private void add(Export.Served served, List<String> verdicts, String line) {
        verdicts.add(served.id() + ": " + line);
        ObjectNode schema = manifests.schema(served.schema());
        ConversionWebhook.address(schema, hosts);
        manifests = manifests.replacing(served.schema(), schema);
    }

    private void compare(Export.Served served, ServedKind live) {
        ObjectNode schema = manifests.schema(served.schema());
        boolean byHosts = ConversionWebhook.address(schema, hosts);
        ObjectNode wanted = schema.withObjectProperty("spec").deepCopy();
        DroppedVersions dropped = DroppedVersions.of(live, wanted);
        dropped.keepIn(schema);
        manifests = manifests.replacing(served.schema(), schema);
        if (dropped.isConverted()) {
            wanted.set("conversion", schema.at("/spec/conversion"));
        }
        boolean same = live.isFrom(schema);
        if (!dropped.kept().isEmpty() && (!same || dropped.isConverted())) {
            notes.add(live.id() + ": " + String.join(" and ", dropped.kept())
                    + " stays in the schema, unserved, since objects may be stored in it; run `hotloop migrate "
                    + live.id() + "`, and install again");
        }
        if (same) {
            return;
        }
        List<SchemaChange> changes = new ArrayList<>(dropped.changes());
        changes.addAll(SchemaComparison.between(dropped.remainingSpec(), wanted, Authorship.of(live.definition())));
        judge(live, changes);
        findUndeletable(live, wanted);
        if (ConversionCheck.isNeeded(live.spec(), wanted)) {
            check(live.id(), new ConversionCheck(hosts, wanted), byHosts);
        }
        firstWrites.add(() -> dropped.prepareRemoval(allowsBreaking));
        String stored = SchemaComparison.nameOf(SchemaComparison.storedVersion(wanted));
        if (!live.storedVersion().equals(stored)) {
            firstWrites.add(new MigrationRecord(live)::forget);
            if (byHosts) {
                findTooLarge(live, stored);
            }
        }
    }

    /** To delete a binding, kcp lists its objects in each version that was ever stored, and fails on one that is not served. */
    private void findUndeletable(ServedKind live, JsonNode wanted) {
        for (JsonNode version : live.spec().path("versions")) {
            String name = SchemaComparison.nameOf(version);
            JsonNode next = SchemaComparison.version(wanted, name);
            if (SchemaComparison.isServed(version) && (next.isMissingNode() || !SchemaComparison.isServed(next))) {
                Set<String> workspaces = live.workspacesThatStored(name);
                if (!workspaces.isEmpty()) {
                    breaking.add(live.id() + ": unless " + name + " is served, kcp cannot unbind or delete "
                            + Tenants.some(workspaces) + "; keep that version, marked deprecated");
                }
            }
        }
    }

    /** One such object would fail the lists of all tenants, once the hosts take the version for the stored one. */
    private void findTooLarge(ServedKind live, String version) {
        Rewriter names = new Rewriter(live);
        Set<String> found = new TreeSet<>();
        boolean served = SchemaComparison.isServed(SchemaComparison.version(live.spec(), version));
        live.tenants().forEachObject(live.spec(), served ? version : "", object -> {
            if (ConversionWebhook.isTooLarge(object)) {
                found.add(names.nameOf(object));
            }
        });
        if (!found.isEmpty()) {
            breaking.add(live.id() + ": no list in " + version + " would work until these are shrunk, or lose the"
                    + " annotation value too-large: " + Tenants.some(found));
        }
    }

    /** @param byHosts whether the webhook is the hosts', and not one that a hand-written schema names */
    private void check(String resource, ConversionCheck check, boolean byHosts) {
        // A host cannot answer at a new address before the Secret has it.
        boolean early = !byHosts || hosts.change().isEmpty();
        Optional<String> refusal = early ? check.directly() : Optional.empty();
        refusal.ifPresent(reason -> breaking.add(resource + ": " + reason));
        if (byHosts && refusal.isEmpty()) {
            firstWrites.add(
                    0,
                    () -> check.throughServer()
                            .or(() -> early ? Optional.empty() : check.directly())
                            .ifPresent(reason -> {
                                if (!allowsBreaking) {
                                    throw new InstallException(
                                            "no schema was changed, because of " + resource + ": " + reason);
                                }
                                provider.report().accept("warning: " + resource + ": " + reason);
                            }));
        }
    }

    private void judge(ServedKind live, List<SchemaChange> changes) {
        Map<String, List<SchemaChange>> doubtful = new LinkedHashMap<>();
        for (SchemaChange change : changes) {
            if (change.effect() == Effect.HARMLESS) {
                harmless.add(live.id() + ": " + change);
            } else {
                doubtful.computeIfAbsent(change.version(), version -> new ArrayList<>())
                        .add(change);
            }
        }
        doubtful.forEach((version, some) -> count(live, version, some));
    }

    private void count(ServedKind live, String version, List<SchemaChange> doubtful) {
        long[] counts = new long[doubtful.size()];
        boolean counted = live.tenants().forEachObject(live.spec(), version, object -> {
            for (int i = 0; i < counts.length; i++) {
                counts[i] += doubtful.get(i).affects(object) ? 1 : 0;
            }
        });
        for (int i = 0; i < counts.length; i++) {
            SchemaChange change = doubtful.get(i);
            String count = (change.harms() == null && counts[i] > 0 ? "up to " : "") + Migration.objects(counts[i]);
            boolean unused = change.effect() == Effect.BREAKING_IF_USED && counted && counts[i] == 0;
            (unused ? harmless : breaking)
                    .add(live.id() + ": " + change + " (" + (counted ? count : "the objects cannot be read") + ")"
                            + (unused ? "" : change.remedy(live.id())));
        }
    }
}
