package dev.hotloop.guestcontrolplane.internal;

import dev.hotloop.contracts.guest.Grants;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes grants so that none is revived, orphaned, or deleted from under the bidder. */
record GrantWrites(Client client) implements Grants {
    @Override
    public GuestIdentityGrant apply(GuestIdentityGrant grant) {
        if (grant.name().isBlank() || grant.spec() == null) {
            throw new IllegalArgumentException("A GuestIdentityGrant needs a name and a spec.");
        }
        if (grant.metadata().uid() == null
                && client.get(GuestIdentityGrant.class, grant.name()).isEmpty()) {
            try {
                return client.create(merged(new GuestIdentityGrant(Meta.named(grant.name()), null, null), grant));
            } catch (ApiException.Exists madeMeanwhile) {
                return update(grant);
            }
        }
        return update(grant);
    }

    @Override
    public void delete(String name) {
        if (name.isBlank()) {
            return;
        }
        client.get(GuestIdentityGrant.class, name.trim()).ifPresent(grant -> {
            List<String> makers = makersOf(grant);
            if (!makers.equals(List.of(FieldManagers.GUEST_CONTROL_PLANE))) {
                throw new ApiException.Conflict(
                        "GuestIdentityGrant " + grant.name() + " in " + client.workspace() + " belongs to "
                                + (makers.isEmpty() ? "someone else" : String.join(" and ", makers))
                                + ". A plane may delete only the grants that it made.",
                        List.of("spec.computeVMRef"));
            }
            client.delete(grant);
        });
    }

    private GuestIdentityGrant update(GuestIdentityGrant grant) {
        return client.edit(grant, stored -> merged(stored, grant));
    }

    /** Whoever made a grant named its VM, and a later update of its terms leaves that field with them. */
    private List<String> makersOf(GuestIdentityGrant grant) {
        return client.fieldOwners(grant).stream()
                .filter(owner -> owner.fields().path("f:spec").has("f:computeVMRef"))
                .map(FieldOwner::manager)
                .distinct()
                .toList();
    }

    private static GuestIdentityGrant merged(GuestIdentityGrant stored, GuestIdentityGrant wanted) {
        Map<String, String> labels = new HashMap<>(stored.metadata().labels());
        labels.putAll(wanted.metadata().labels());
        Meta meta = stored.metadata().withLabels(labels);
        for (Owner owner : wanted.metadata().ownerReferences()) {
            if (!meta.ownerReferences().contains(owner)) {
                meta = meta.withOwner(owner);
            }
        }
        return new GuestIdentityGrant(meta, wanted.spec(), stored.status());
    }
}
