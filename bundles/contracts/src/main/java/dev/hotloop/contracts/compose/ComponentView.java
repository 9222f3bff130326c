package dev.hotloop.contracts.compose;

import dev.hotloop.contracts.kinds.ComponentStatus;
import dev.hotloop.contracts.kinds.Names;
import dev.hotloop.runtime.Meta;

/**
 * A component as it was read, in one shape for all kinds.
 *
 * @param status empty and not ready if the component has none. A Service's endpoints appear as {@code endpoint-0},
 *     {@code endpoint-1} and so on, and an Exposure's address as the endpoint {@code url}.
 */
public record ComponentView(ComponentType type, String workspace, Meta metadata, ComponentStatus status) {

    public String name() {
        return metadata.name();
    }

    /** Such as {@code Pds/pds}. */
    public String key() {
        return Names.componentKey(type.kindName(), name());
    }

    /** Whether the status can be trusted: it answers the latest spec, if the kind tells, and no deletion has begun. */
    public boolean current() {
        boolean tells = !type.exposes() && type != ComponentType.POLICY_ENGINE;
        return !metadata.deleting() && (!tells || status.observedGeneration() >= metadata.generation());
    }

    /** Whether it says that it is ready, and that is {@linkplain #current current}. */
    public boolean ready() {
        return current() && status.ready();
    }
}
