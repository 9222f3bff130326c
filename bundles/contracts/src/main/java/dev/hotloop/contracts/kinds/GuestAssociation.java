package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.OmitEmpty;
import org.jspecify.annotations.Nullable;

/** Whom a guest is associated with. The file is inside the guest. */
public record GuestAssociation(
        @OmitEmpty @Nullable String subject,
        @OmitEmpty boolean fromGuest,

        @Default("/etc/socialweb-computer/association-ref") @OmitEmpty @Nullable
        String refFile)
        implements GuestAssociationWithers {
    public static final GuestAssociation EMPTY = GuestAssociationWithers.empty();
}
