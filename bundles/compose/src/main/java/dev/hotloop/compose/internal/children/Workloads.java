package dev.hotloop.compose.internal.children;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.EphemeralInfra;
import dev.hotloop.contracts.kinds.Infra;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Untyped;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides which VMs, contracts and the like go with a root. Components and people make them, so they rarely name a root.
 * An object is the root's if each of its owners leads to the root, as from a VM over its Bid to the Bidder. One that has
 * no owner is the root's by its label, or else if only the root's components can be serving it. An instance caches what
 * it has read, and is for one call.
 */
public final class Workloads {
    /** The workload kinds whose objects are followed as owners, and the component that serves each. */
    private static final Map<Kind<Untyped>, ComponentType> SERVED_BY = Map.of(
            Kind.of(ComputeVM.class).untyped(), ComponentType.BIDDER,
            Kind.of(Bid.class).untyped(), ComponentType.BIDDER,
            Kind.of(ComputeContract.class).untyped(), ComponentType.REQUESTER,
            Kind.of(Infra.class).untyped(), ComponentType.REQUESTER,
            Kind.of(EphemeralInfra.class).untyped(), ComponentType.REQUESTER);

    private enum LeadsTo {
        ROOT,
        ANOTHER,
        NOTHING
    }

    private final RootWorkspace place;
    private final Map<String, LeadsTo> byOwnerUid = new HashMap<>();
    private final Map<Kind<Untyped>, Boolean> servedByRoot = new HashMap<>();

    Workloads(RootWorkspace place) {
        this.place = place;
    }

    /** These kinds, and the workload kinds that can own their objects. */
    public static List<Kind<Untyped>> withOwnerKinds(List<Kind<?>> workloads) {
        List<Kind<Untyped>> given = workloads.stream().map(Kind::untyped).toList();
        List<ComponentType> serving = given.stream()
                .filter(SERVED_BY::containsKey)
                .map(SERVED_BY::get)
                .toList();
        Stream<Kind<Untyped>> owners =
                SERVED_BY.keySet().stream().filter(kind -> serving.contains(SERVED_BY.get(kind)));
        return Stream.concat(given.stream(), owners).distinct().toList();
    }

    boolean goesWithRoot(Untyped object) {
        Meta meta = object.metadata();
        List<LeadsTo> owners = meta.ownerReferences().stream().map(this::follow).toList();
        if (owners.contains(LeadsTo.ANOTHER)) {
            return false;
        }
        if (owners.contains(LeadsTo.ROOT)) {
            return true;
        }
        return meta.label(Labels.ROOT).isPresent()
                ? place.ownership().labelled(meta)
                : servedByRoot.computeIfAbsent(object.kind(), this::onlyRootServes);
    }

    private LeadsTo follow(Owner owner) {
        if (owner.uid().equals(place.root().uid())) {
            return LeadsTo.ROOT;
        }
        // The entry is made before the owner is read, so that a cycle of owners ends here.
        LeadsTo known = byOwnerUid.putIfAbsent(owner.uid(), LeadsTo.ANOTHER);
        if (known != null) {
            return known;
        }
        LeadsTo found = kindOf(owner).map(kind -> read(kind, owner)).orElse(LeadsTo.ANOTHER);
        byOwnerUid.put(owner.uid(), found);
        return found;
    }

    private LeadsTo read(Kind<Untyped> kind, Owner owner) {
        return place.get(kind, Meta.named(owner.name()))
                .filter(object -> owner.uid().equals(object.metadata().uid()))
                .map(object -> SERVED_BY.containsKey(kind)
                        ? goesWithRoot(object)
                        : place.ownership().owns(object))
                .map(own -> own ? LeadsTo.ROOT : LeadsTo.ANOTHER)
                .orElse(LeadsTo.NOTHING);
    }

    private static Optional<Kind<Untyped>> kindOf(Owner owner) {
        return Stream.concat(
                        SERVED_BY.keySet().stream(),
                        Arrays.stream(ComponentType.values()).map(ComponentType::kind))
                .filter(kind ->
                        kind.name().equals(owner.kind()) && kind.apiVersion().equals(owner.apiVersion()))
                .findFirst();
    }

    private boolean onlyRootServes(Kind<Untyped> kind) {
        ComponentType type = SERVED_BY.get(kind);
        // For a kind that is not in the table, the components of any root of this root's kind could serve it.
        List<Untyped> serving = type != null
                ? place.list(type.kind(), Map.of())
                : ComponentLists.list(
                        Runnable::run,
                        each -> place.list(
                                each.kind(),
                                Map.of(Labels.ROOT_KIND, place.root().kind())));
        return !serving.isEmpty() && serving.stream().allMatch(place.ownership()::owns);
    }
}
