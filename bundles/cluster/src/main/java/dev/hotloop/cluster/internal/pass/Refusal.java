package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Annotations;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.Postgres;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;

/** Why a Cluster is not served. Nothing is made for it, and what it has already is left as it is. */
public record Refusal(String reason, String message) {
    private static final int LABEL_LENGTH = 63;

    private static final Comparator<Cluster> OLDEST_FIRST = Comparator.comparing((Cluster cluster) ->
                    Objects.requireNonNullElse(cluster.metadata().creationTimestamp(), Instant.MAX))
            .thenComparing(Cluster::name);

    public static Refusal notAHome(String workspace, String did) {
        String account = did.isBlank() ? "root:<account hash>" : Ref.accountOf(did);
        return new Refusal("NotAHome", workspace + " is not a home. Create the Cluster in " + account + ":<name>.");
    }

    public static Refusal noAccount() {
        return new Refusal("NoAccount", "spec.account is empty. Set it to the owner's DID.");
    }

    /** The Cluster with this refusal in its status. One that is held in Draining stays as it is. */
    public Cluster onto(Cluster cluster, Instant now) {
        return report(cluster, now).onto(cluster);
    }

    StatusDraft report(Cluster cluster, Instant now) {
        return StatusDraft.of(cluster, now).phase(Cluster.Phase.UNAVAILABLE, reason, message);
    }

    /** What the Cluster's place and account alone rule out. */
    static Optional<Refusal> of(Ref ref) {
        String remedy = " Create the Cluster in " + Ref.accountOf(ref.did()) + ":<name>";
        // An account hash has no dash, so among the keys that pass, each comes from one home only.
        if (ref.account().contains("-")) {
            return refuse(
                    "AmbiguousKey",
                    "The key " + ref.key() + " could be that of another home, because " + ref.account() + " has a dash."
                            + remedy + ".");
        }
        if (!ref.inOwnAccount()) {
            return refuse(
                    "AccountMismatch",
                    ref.account() + " is not the account of " + ref.did() + "." + remedy
                            + ", or correct spec.account.");
        }
        if (ref.key().length() > LABEL_LENGTH) {
            return refuse(
                    "KeyTooLong",
                    "The key " + ref.key() + " has " + ref.key().length() + " characters, and a label takes "
                            + LABEL_LENGTH + ". Use a home with a shorter name.");
        }
        return Optional.empty();
    }

    /** Whether the key is somebody else's: the store's holder has it, and without one the home's oldest Cluster. */
    static Optional<Refusal> ofKey(Observed seen) {
        Optional<Postgres> store = seen.host().store();
        if (store.isPresent()
                && !store.get()
                        .metadata()
                        .label(Labels.CLUSTER)
                        .equals(Optional.of(seen.ref().key()))) {
            return refuse(
                    "StoreTaken",
                    "The host has a Postgres " + store.get().name()
                            + " that was not made for this home. Use a home with another name.");
        }
        Optional<String> stamp = store.flatMap(HostObjects::stampOf);
        Optional<Cluster> holder = seen.neighbours().stream()
                .filter(other -> stamp.map(HostObjects.uidOf(other)::equals)
                        .orElseGet(() -> Ref.accountOf(other.specOrEmpty().account())
                                .equals(seen.ref().account())))
                .min(OLDEST_FIRST);
        if (holder.isPresent() && !holder.get().name().equals(seen.cluster().name())) {
            return refuse(
                    "HomeTaken",
                    "This home is that of Cluster " + holder.get().name()
                            + ". Create each Cluster in a home of its own.");
        }
        if (stamp.isPresent() && !stamp.get().equals(HostObjects.uidOf(seen.cluster()))) {
            return refuse("StoreTaken", leftBehind(store.orElseThrow()));
        }
        return Optional.empty();
    }

    private static String leftBehind(Postgres store) {
        String start = "The host still has the Postgres " + store.name() + " of an earlier Cluster";
        return store.specOrEmpty().deleteData() || store.metadata().deleting()
                ? start + ", which is being removed."
                : start + ". An operator can delete it, or hand it to this Cluster by removing its annotation "
                        + Annotations.CLUSTER_UID + ".";
    }

    private static Optional<Refusal> refuse(String reason, String message) {
        return Optional.of(new Refusal(reason, message));
    }
}
