package dev.hotloop.runtime;

import com.fasterxml.jackson.annotation.JsonInclude;

/** An owner reference. It holds within one workspace: a child whose owner lives in another may be collected at once. */
public record Owner(
        String apiVersion,
        String kind,
        String name,
        String uid,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean controller,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean blockOwnerDeletion) {

    /** A plain reference to an object that was read from the server. */
    public static Owner of(Object object) {
        Kind<?> kind = Kind.ofObject(object);
        Meta meta = Meta.of(object);
        if (meta.uid() == null) {
            throw new IllegalArgumentException(kind.name() + " " + meta.name()
                    + " has no UID, so it cannot own anything. Pass the object as it was read.");
        }
        return new Owner(kind.apiVersion(), kind.name(), meta.name(), meta.uid(), false, false);
    }

    /** A reference with the controller flag, which {@link Definition#owns} follows. */
    public static Owner controlling(Object object) {
        Owner plain = of(object);
        return new Owner(plain.apiVersion, plain.kind, plain.name, plain.uid, true, false);
    }
}
