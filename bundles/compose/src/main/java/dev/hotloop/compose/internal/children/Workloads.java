package dev.hotloop.compose.internal.children;

import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Untyped;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Decides which VMs, contracts and the like go with a root. They are made by components or by people, not by compose,
 * so they rarely name a root themselves.
 *
 * @param own the root's components
 * @param others all other components in the workspace
 */
record Workloads(Ownership ownership, List<Meta> own, List<Meta> others) {
    private static final Set<String> ROOT_KINDS =
            Set.of("MarketBidder", "MarketRequester", "Gateway", "SshGateway", "MarketNetwork");

    static Workloads among(Ownership ownership, List<Untyped> components) {
        List<Meta> own = new ArrayList<>();
        List<Meta> others = new ArrayList<>();
        components.forEach(component -> (ownership.owns(component) ? own : others).add(component.metadata()));
        return new Workloads(ownership, own, others);
    }

    boolean goesWithRoot(Untyped object) {
        Root root = ownership.root();
        Meta meta = object.metadata();
        List<Owner> owners = meta.ownerReferences();
        if (owners.stream().anyMatch(owner -> owner.uid().equals(root.uid()) || isAmong(own, owner))) {
            return true;
        }
        if (owners.stream().anyMatch(this::isAnother)) {
            return false;
        }
        if (meta.label(Labels.ROOT).isPresent()) {
            return ownership.labelled(meta);
        }
        // Nobody's by name. If a root of the same kind runs here, its components are the ones that serve the object.
        return others.stream()
                .noneMatch(other -> root.kind().equals(other.labels().get(Labels.ROOT_KIND)));
    }

    private boolean isAnother(Owner owner) {
        return ROOT_KINDS.contains(owner.kind())
                || owner.kind().equals(ownership.root().kind())
                || isAmong(others, owner);
    }

    private static boolean isAmong(List<Meta> components, Owner owner) {
        return components.stream().anyMatch(component -> owner.uid().equals(component.uid()));
    }
}
