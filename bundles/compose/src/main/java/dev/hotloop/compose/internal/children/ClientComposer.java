package dev.hotloop.compose.internal.children;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.ComponentView;
import dev.hotloop.contracts.compose.Composer;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.EphemeralInfra;
import dev.hotloop.contracts.kinds.Infra;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;
import java.time.Clock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The Composer over one client. It keeps nothing. The client compares each write with the object as it is, so in a pass,
 * where that comes from the shared cache, a child that is as it should be costs no request.
 *
 * @param exempt for a kind's name, the spec keys that others may set
 * @param lists runs the lists of the component kinds
 */
public record ClientComposer(Client client, Function<String, Set<String>> exempt, Clock clock, Executor lists)
        implements Composer {
    /** The reason of the Event, and of the root's condition. */
    public static final String REVERTED = "ChildEditReverted";

    private static final Logger LOG = LoggerFactory.getLogger(ClientComposer.class);

    @Override
    public List<String> apply(Root root, String workspace, Desired component) {
        return apply(root, workspace, Documents.of(component));
    }

    @Override
    public List<String> apply(Root root, String workspace, Resource object) {
        RootWorkspace place = RootWorkspace.of(client, root, workspace);
        Untyped document = Documents.child(root, place.ownership().home(), object);
        Optional<Untyped> existing = place.get(document.kind(), document.metadata());
        if (existing.isEmpty()) {
            // Unlike an apply, this cannot take over an object that someone else has just made.
            place.client().create(document);
            return List.of();
        }
        return update(place, existing.get(), document);
    }

    /** Like {@link #apply(Root, String, Resource)} in the root's workspace, but it never creates. */
    public List<String> applyIfPresent(Root root, Resource object) {
        RootWorkspace place = RootWorkspace.of(client, root, "");
        Untyped document = Documents.child(root, true, object);
        return place.get(document.kind(), document.metadata())
                .map(existing -> update(place, existing, document))
                .orElse(List.of());
    }

    private List<String> update(RootWorkspace place, Untyped existing, Untyped document) {
        if (!place.ownership().mayApply(existing)) {
            throw new ApiException.Exists(place.ownership().refusal(existing));
        }
        if (existing.metadata().deleting()) {
            return List.of();
        }
        Untyped desired = document.with(
                "metadata", document.metadata().withUid(existing.metadata().uid()));
        SortedSet<String> reverted = new TreeSet<>();
        Untyped live;
        try {
            live = place.client().apply(desired);
        } catch (ApiException.Conflict conflict) {
            live = place.client().forceApply(desired);
            reverted.addAll(conflict.fields());
        }
        if (isComponent(live.kind())) {
            // Other children have parts that are not the root's, such as the approvals on a MarketIdentity.
            reverted.addAll(revertForeignEdits(place, live, desired));
        }
        if (!reverted.isEmpty()) {
            String message = "Reverted an edit to " + String.join(", ", reverted) + " of "
                    + live.kind().name() + "/" + live.name() + ". " + place.root()
                    + " manages this object, so make the change there.";
            LOG.warn("{}: {}", place.client().workspace(), message);
            event(place.root(), place.client().workspace(), live, "Warning", REVERTED, message);
        }
        return List.copyOf(reverted);
    }

    private static boolean isComponent(Kind<Untyped> kind) {
        return ComponentType.named(kind.name())
                .filter(type -> type.kind().group().equals(kind.group()))
                .isPresent();
    }

    private List<String> revertForeignEdits(RootWorkspace place, Untyped live, Untyped desired) {
        ForeignEdits edits = ForeignEdits.of(
                place.client().fieldOwners(live),
                place.root().manager(),
                exempt.apply(live.kind().name()));
        List<String> fields = edits.revert(live.spec(), desired.spec()).fields();
        if (fields.isEmpty()) {
            return fields;
        }
        Untyped after = place.client()
                .editor(place.root().manager())
                .edit(
                        live,
                        latest -> latest.with(
                                "spec",
                                edits.revert(latest.spec(), desired.spec()).spec()));
        // The server puts a default straight back, and then nothing was reverted.
        return Json.same(after.spec(), live.spec()) ? List.of() : fields;
    }

    @Override
    public void restart(Root root, String workspace, ComponentType type, String name) {
        if (type.exposes() || type == ComponentType.POLICY_ENGINE) {
            throw new IllegalArgumentException(
                    type.kindName() + "/" + name
                            + " cannot be restarted, because its kind has no spec.restartedAt. Delete it to have it made again.");
        }
        Map<String, String> stamp = Map.of("restartedAt", Times.nanos(clock.instant()));
        setSpec(RootWorkspace.of(client, root, workspace), "restart", type.kind(), name, stamp);
    }

    @Override
    public void setSpec(
            Root root, String workspace, Kind<?> kind, String name, Map<String, ? extends @Nullable Object> fields) {
        setSpec(RootWorkspace.of(client, root, workspace), "spec", kind, name, fields);
    }

    private static void setSpec(
            RootWorkspace place,
            String sideManager,
            Kind<?> kind,
            String name,
            Map<String, ? extends @Nullable Object> fields) {
        Untyped child = place.get(kind, Meta.named(name))
                .filter(place.ownership()::owns)
                .orElseThrow(() -> new ApiException.NotFound(place.root() + " has no child " + kind.name() + "/" + name
                        + " in " + place.client().workspace() + ". Apply it first."));
        place.client().editor(place.root().manager() + "/" + sideManager).edit(child, latest -> {
            ObjectNode spec = latest.spec() instanceof ObjectNode object ? object.deepCopy() : Json.object();
            fields.forEach((key, value) -> {
                if (value == null) {
                    spec.remove(key);
                } else {
                    spec.set(key, Json.tree(value));
                }
            });
            return latest.with("spec", spec);
        });
    }

    @Override
    public void event(Root root, String workspace, Resource about, String type, String reason, String message) {
        Events.record(
                RootWorkspace.of(client, root, workspace).client().editor(root.manager()),
                Events.document(root, about, type, reason, message, clock.instant()));
    }

    @Override
    public Optional<ComponentView> component(Root root, String workspace, ComponentType type, String name) {
        RootWorkspace place = RootWorkspace.of(client, root, workspace);
        return place.get(type.kind(), Meta.named(name))
                .map(object -> Views.of(type, place.client().workspace(), object));
    }

    @Override
    public List<ComponentView> components(Root root, String workspace) {
        RootWorkspace place = RootWorkspace.of(client, root, workspace);
        return ComponentLists.list(
                lists,
                type -> children(place, type.kind(), Map.of()).stream()
                        .map(child -> Views.of(type, place.client().workspace(), child))
                        .toList());
    }

    @Override
    public int deleteComponent(Root root, String workspace, ComponentType type, String name) {
        RootWorkspace place = RootWorkspace.of(client, root, workspace);
        return place.delete(place.get(type.kind(), Meta.named(name)).filter(place.ownership()::owns).stream()
                .toList());
    }

    @Override
    public int deleteComponentsExcept(Root root, String workspace, Set<String> keep) {
        List<ComponentView> unwanted = components(root, workspace).stream()
                .filter(view -> !keep.contains(view.key()))
                .toList();
        RootWorkspace.of(client, root, workspace)
                .delete(Views.nextToGo(unwanted).stream()
                        .map(view -> Untyped.of(view.type().kind(), view.metadata()))
                        .toList());
        return unwanted.size();
    }

    @Override
    public int prune(Root root, String workspace, Kind<?> kind, Map<String, String> labels, Set<String> keep) {
        RootWorkspace place = RootWorkspace.of(client, root, workspace);
        return place.delete(children(place, kind, labels).stream()
                .filter(child -> !keep.contains(child.name()))
                .toList());
    }

    @Override
    public int deleteAll(Root root, String workspace, Kind<?> kind) {
        RootWorkspace place = RootWorkspace.of(client, root, workspace);
        Workloads workloads = new Workloads(place);
        return place.delete(place.list(kind, Map.of()).stream()
                .filter(workloads::goesWithRoot)
                .toList());
    }

    @Override
    public int deleteDeployments(Root root, String workspace) {
        return deleteAll(root, workspace, Kind.of(Infra.class))
                + deleteAll(root, workspace, Kind.of(EphemeralInfra.class));
    }

    @Override
    public int heldContracts(Root root, String workspace) {
        try {
            return (int) RootWorkspace.of(client, root, workspace).client().list(ComputeContract.class).stream()
                    .filter(ComputeContract::holdsGuest)
                    .count();
        } catch (ApiException.NotBound e) {
            return 0;
        }
    }

    /**
     * Whether the root's children have lost their owner references, as the garbage collector leaves them after
     * {@code --cascade=orphan}: none names the root, and one that was made with a reference has none.
     */
    public boolean orphaned(Root root, List<Kind<Untyped>> supportKinds) {
        RootWorkspace place = RootWorkspace.of(client, root, "");
        Ownership ownership = place.ownership();
        List<Untyped> labelled = Stream.concat(
                        Arrays.stream(ComponentType.values()).map(ComponentType::kind), supportKinds.stream())
                .flatMap(kind -> place.list(kind, Map.of(Labels.ROOT, root.owner())).stream())
                .toList();
        return labelled.stream().noneMatch(child -> ownership.controls(child.metadata()))
                && labelled.stream()
                        .anyMatch(child ->
                                !Ownership.ADOPTABLE.contains(child.kind()) && ownership.stray(child.metadata()));
    }

    private static List<Untyped> children(RootWorkspace place, Kind<?> kind, Map<String, String> labels) {
        Map<String, String> selector = new HashMap<>(labels);
        selector.put(Labels.ROOT, place.root().owner());
        return place.list(kind, selector).stream()
                .filter(place.ownership()::owns)
                .toList();
    }
}
