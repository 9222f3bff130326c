package dev.hotloop.contracts.guest;

import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.runtime.ApiException;
import org.osgi.annotation.versioning.ProviderType;

/** Writes the GuestIdentityGrants of a plane's workspace. Thread-safe. */
@ProviderType
public interface Grants {
    /**
     * Creates or updates the grant. Its spec replaces the stored one; its labels and owners are added to the stored
     * ones. Annotations, finalizers and status are not sent. To update a grant, start from the one in the feed, whose
     * UID keeps a deleted grant from coming back.
     *
     * @return the grant as stored
     * @throws ApiException.NotFound if the grant has a UID and that object is gone
     */
    GuestIdentityGrant apply(GuestIdentityGrant grant);

    /**
     * Deletes a grant that a plane made. A blank name or an absent grant is success.
     *
     * @throws ApiException.Conflict if someone else made it, such as the bidder
     */
    void delete(String name);
}
