package dev.hotloop.runtime.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The children that one controller, as one field manager, keeps for one owner through {@link Client#applyChildren}.
 *
 * <p>Each member has a label whose key stands for the controller and manager, and whose value is the owner's UID. So the
 * set is known after a restart, finding it costs only its members, and a child that was made in any other way is not in
 * it. The label is stored in users' objects: the way in which its key is made must not change.
 */
final class ChildSet {
    private static final String LABEL_PREFIX = "children.hotloop.dev/";
    private static final int LONGEST_NAME = 40;

    private record Id(String group, String plural, String namespace, String name) {
        static Id of(Untyped child) {
            Kind<?> kind = child.kind();
            JsonNode metadata = child.json().path("metadata");
            String namespace = kind.namespaced() ? metadata.path("namespace").asString("") : "";
            return new Id(
                    kind.group(),
                    kind.plural(),
                    namespace,
                    metadata.path("name").asString(""));
        }
    }

    private final Client client;
    private final Object owner;
    private final String ownerUid;
    private final String label;
    /** Every kind that the set can hold. */
    private final List<Kind<?>> kinds;
    /** Whether the owner controls an object. Tools copy labels, so the label alone does not tell. */
    private final Predicate<Untyped> controlled;

    ChildSet(Client client, Session session, Object owner) {
        ControllerSpec<?> controller = session.permit().controller();
        if (controller == null) {
            throw new IllegalStateException("applyChildren needs a controller's client, since it prunes the kinds that"
                    + " the controller owns. Call it in a reconcile, or use applyChild.");
        }
        this.client = client;
        this.owner = owner;
        this.ownerUid = Owner.of(owner).uid();
        this.label = labelOf(controller.name(), session.fieldManager());
        if (session.on().isEmpty()) {
            this.kinds = controller.watches().stream()
                    .filter(ControllerSpec.Watch::ownerOnly)
                    .<Kind<?>>map(ControllerSpec.Watch::kind)
                    .distinct()
                    .toList();
            this.controlled = child -> child.metadata()
                    .controller()
                    .filter(reference -> reference.uid().equals(ownerUid))
                    .isPresent();
        } else {
            DistantParent parent = DistantParent.of(owner, controller.kind());
            this.kinds = controller.kindsOn(session.on());
            this.controlled = child -> parent.controls(child.json());
        }
    }

    private static String labelOf(String controller, String manager) {
        String hash = UUID.nameUUIDFromBytes((controller + "\n" + manager).getBytes(UTF_8))
                .toString();
        return LABEL_PREFIX + controller.substring(0, Math.min(controller.length(), LONGEST_NAME)) + "-"
                + hash.substring(hash.lastIndexOf('-') + 1);
    }

    <T> List<T> apply(List<T> wanted) {
        List<Untyped> documents = wanted.stream().map(Untyped::of).toList();
        check(documents);
        List<T> applied = new ArrayList<>();
        Set<Id> kept = new HashSet<>();
        for (int i = 0; i < documents.size(); i++) {
            Untyped document = documents.get(i);
            ObjectNode labels = document.json().withObject("/metadata/labels");
            // Another set's label, as when the owner's labels are passed on, would keep the child from being pruned.
            labels.remove(labels.propertyNames().stream()
                    .filter(key -> key.startsWith(LABEL_PREFIX))
                    .toList());
            labels.put(label, ownerUid);
            Untyped child = client.applyChild(owner, document);
            kept.add(Id.of(child));
            applied.add(Kind.ofObject(wanted.get(i)).decode(child.json()));
        }
        for (Kind<?> kind : kinds) {
            for (Untyped child : client.list(kind.untyped(), Map.of(label, ownerUid))) {
                if (!kept.contains(Id.of(child)) && controlled.test(child)) {
                    prune(child);
                }
            }
        }
        return applied;
    }

    private void check(List<Untyped> documents) {
        Set<Id> seen = new HashSet<>();
        for (Untyped document : documents) {
            Id id = Id.of(document);
            String kind = document.kind().name();
            if (kinds.stream()
                    .noneMatch(owned ->
                            owned.group().equals(id.group) && owned.plural().equals(id.plural))) {
                throw new IllegalArgumentException("applyChildren could never prune the " + kind + " " + id.name
                        + ", since the controller does not own that kind here. Add owns(" + kind
                        + ".class) to its definition, or ownsOn for another cluster.");
            }
            if (!seen.add(id)) {
                throw new IllegalArgumentException(
                        "applyChildren was given the " + kind + " " + id.name + " twice. Give each child once.");
            }
        }
    }

    /** A child that another set holds too only leaves this one. */
    private void prune(Untyped child) {
        Meta meta = child.metadata();
        if (meta.labels().keySet().stream().noneMatch(key -> key.startsWith(LABEL_PREFIX) && !key.equals(label))) {
            client.delete(child);
            return;
        }
        try {
            client.edit(child, latest -> {
                latest.json().withObject("/metadata/labels").remove(label);
                return latest;
            });
        } catch (ApiException.NotFound e) {
            // It has been deleted meanwhile.
        }
    }
}
