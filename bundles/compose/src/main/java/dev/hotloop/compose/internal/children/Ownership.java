package dev.hotloop.compose.internal.children;

import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import java.util.Optional;

/**
 * Decides who owns an object. Labels can be copied, and outlive a root that is made again under its name, so the owner
 * reference decides wherever one is possible.
 *
 * @param home whether the objects are in the root's own workspace
 */
public record Ownership(Root root, boolean home) {
    /** Others make these for a root, and mark them by label alone. */
    public static final List<Kind<Untyped>> ADOPTABLE = List.of(
            Kind.of(MarketIdentity.class).untyped(),
            Kind.of(OpenBaoServer.class).untyped(),
            Kind.of(HostProcess.class).untyped());

    /** Whether the root may report and delete the object. */
    public boolean owns(Untyped object) {
        Meta meta = object.metadata();
        if (!home) {
            return labelled(meta);
        }
        return controls(meta) || (ADOPTABLE.contains(object.kind()) && stray(meta));
    }

    /** Whether the root may write the object, which has a name that it wants. This restores a lost owner reference. */
    public boolean mayApply(Untyped object) {
        return owns(object) || (home && stray(object.metadata()));
    }

    /** Whether the object has the root's labels, and no owner at all. */
    public boolean stray(Meta meta) {
        return meta.ownerReferences().isEmpty() && labelled(meta);
    }

    /** Why the root leaves alone an object that it {@linkplain #mayApply may not write}. */
    public String refusal(Untyped object) {
        Meta meta = object.metadata();
        Optional<String> holder = meta.controller()
                .map(owner -> owner.kind() + "/" + owner.name())
                .map(name -> name.equals(root.toString()) ? "an earlier " + name : name)
                .or(() -> meta.label(Labels.ROOT));
        return object.kind().name() + "/" + meta.name() + " exists and "
                + holder.map(name -> "belongs to " + name).orElse("is not a child of " + root)
                + ". Remove it, or give " + root + " a workspace of its own.";
    }

    boolean controls(Meta meta) {
        return meta.controller().filter(owner -> owner.uid().equals(root.uid())).isPresent();
    }

    boolean labelled(Meta meta) {
        // Without the cluster label, an object can only mean a root in its own workspace.
        String cluster = meta.label(Labels.ROOT_CLUSTER).orElse(home ? root.cluster() : "");
        return root.owner().equals(meta.labels().get(Labels.ROOT)) && cluster.equals(root.cluster());
    }
}
