package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/** An API object with immutable metadata. Records marked {@link ApiKind} implement it just by having the component. */
@ConsumerType
public interface Resource {
    Meta metadata();

    default String name() {
        return metadata().name();
    }
}
