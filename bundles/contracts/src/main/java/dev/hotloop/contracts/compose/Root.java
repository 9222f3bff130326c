package dev.hotloop.contracts.compose;

import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.Groups;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.RootResource;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Resource;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The object that children are composed for.
 *
 * @param workspace its workspace's path
 * @param cluster its workspace's id, or empty if that is not known
 */
public record Root(
        String apiVersion,
        String kind,
        String name,
        String uid,
        long generation,
        String workspace,
        String cluster,
        boolean deleting,
        boolean suspend) {

    private static final int LABEL_LIMIT = 63;
    private static final int HASH_LENGTH = 12;

    /** The root for an object of any cluster-scoped kind, as a reconciler is given it. */
    public static Root of(Request request, Resource object) {
        Owner owner = Owner.of(object);
        return new Root(
                owner.apiVersion(),
                owner.kind(),
                owner.name(),
                owner.uid(),
                object.metadata().generation(),
                request.workspace(),
                request.cluster(),
                object.metadata().deleting(),
                object instanceof RootResource root && root.specOrEmpty().suspend());
    }

    /**
     * The value of {@link Labels#ROOT}, such as {@code marketbidder.corner-shop}. One that would be too long for a label
     * is cut to the limit, and ends in a hash of the whole.
     */
    public String owner() {
        String whole = kind.toLowerCase(Locale.ROOT) + "." + name;
        if (whole.length() <= LABEL_LIMIT) {
            return whole;
        }
        String hash =
                UUID.nameUUIDFromBytes(whole.getBytes(StandardCharsets.UTF_8)).toString();
        return whole.substring(0, LABEL_LIMIT - HASH_LENGTH - 1) + "-" + hash.substring(hash.length() - HASH_LENGTH);
    }

    /** The field manager of its children. This name followed by a slash and a word is one of its side managers. */
    public String manager() {
        return FieldManagers.of(kind);
    }

    /** The value of {@link Labels#MANAGED_BY}, and the source of its Events. */
    public String managedBy() {
        return Groups.MAIN + "." + kind.toLowerCase(Locale.ROOT);
    }

    /** The labels that every child carries. */
    public Map<String, String> labels() {
        Map<String, String> labels =
                new TreeMap<>(Map.of(Labels.ROOT, owner(), Labels.ROOT_KIND, kind, Labels.MANAGED_BY, managedBy()));
        if (!cluster.isEmpty()) {
            labels.put(Labels.ROOT_CLUSTER, cluster);
        }
        return Map.copyOf(labels);
    }

    /** The owner reference of a child in the root's own workspace. */
    public Owner reference() {
        return new Owner(apiVersion, kind, name, uid, true, false);
    }

    @Override
    public String toString() {
        return kind + "/" + name;
    }
}
