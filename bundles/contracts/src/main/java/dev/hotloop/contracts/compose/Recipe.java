package dev.hotloop.contracts.compose;

import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.RootResource;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Resource;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Says what a root of one kind consists of. Publish it as a service, and compose runs a controller for that kind, named
 * like the kind in lower case. Compose does the rest: overrides, applying, reverting, pruning, status and teardown.
 *
 * <p>The methods are called on every pass and from several threads. They should depend on their arguments alone.
 */
@ConsumerType
public interface Recipe<R extends RootResource> {
    /** A cluster-scoped kind. Children are labelled with its name, so no other recipe's kind may share that. */
    Class<R> kind();

    /** What is wrong with the spec, and how to mend it. Such a root is Failed, and its children stay as they are. */
    default Optional<String> problem(R root) {
        return Optional.empty();
    }

    /**
     * What the components rest on: Vault, MarketIdentity, OpenBaoServer or HostProcess objects. They are applied first,
     * and stay until the root goes. The first MarketIdentity is the root's identity: the root is Ready only while
     * that is Ready and has a DID.
     */
    default List<Resource> support(R root) {
        return List.of();
    }

    /** The components, in the order in which to apply them. Those that the root has and the list lacks are deleted. */
    List<Desired> components(R root, Context context);

    /**
     * The fields that the root sets and the recipe does not use, as paths such as {@code spec.quota}. The root's condition
     * {@code FieldsIgnored} names them.
     */
    default List<String> ignoredFields(R root) {
        return List.of();
    }

    /**
     * Kinds whose objects the components release, and that are therefore deleted before any component is. Infra and
     * EphemeralInfra go before the other kinds, since they would make their contracts again.
     */
    default List<Kind<?>> workloads() {
        return List.of();
    }

    /** What a recipe may know beside the root. */
    @ProviderType
    interface Context {
        /** The path of the root's workspace. */
        String workspace();

        /**
         * The directory for a component's {@code stateDir}, below the configured state root. A new component gets one that
         * no other workspace has, and an existing one keeps its own.
         */
        String stateDir(ComponentType type, String name);

        /** What the root's identity reports. Empty while it reports nothing, or if the recipe has none. */
        MarketIdentity.Status identity();
    }
}
