package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Annotations;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the host workspace holds under one key. Owner references do not cross workspaces, so each object is stamped with
 * its Cluster's UID instead. Whoever's stamp is on the store holds the key.
 */
record HostObjects(String key, Optional<Postgres> store, List<Resource> members) {
    private static final int STORE_NAME_LENGTH = 32;
    private static final int HASH_LENGTH = 8;

    static HostObjects read(Client host, String key) {
        Map<String, String> label = Map.of(Labels.CLUSTER, key);
        return new HostObjects(
                key,
                host.get(Postgres.class, storeName(key)),
                Stream.<Resource>concat(
                                host.list(HostProcess.class, label).stream(),
                                host.list(OpenBaoServer.class, label).stream())
                        .toList());
    }

    static String storeName(String key) {
        if (key.length() <= STORE_NAME_LENGTH) {
            return key;
        }
        String start = key.substring(0, STORE_NAME_LENGTH - HASH_LENGTH - 1).replaceFirst("-+$", "");
        return start + "-" + Hashes.hex(key, HASH_LENGTH);
    }

    static Meta stamped(Meta meta, Ref ref, Cluster cluster) {
        return meta.withLabel(Labels.CLUSTER, ref.key())
                .withAnnotation(Annotations.CLUSTER_UID, uidOf(cluster))
                .withAnnotation(Annotations.CLUSTER_HOME, ref.home());
    }

    static String uidOf(Cluster cluster) {
        return Objects.requireNonNull(cluster.metadata().uid(), "A stored Cluster has a UID");
    }

    static Optional<String> stampOf(Resource object) {
        return object.metadata().annotation(Annotations.CLUSTER_UID);
    }

    /** Only what carries that stamp. */
    HostObjects of(String uid) {
        Optional<String> stamp = Optional.of(uid);
        return new HostObjects(
                key,
                store.filter(found -> stampOf(found).equals(stamp)),
                members.stream().filter(found -> stampOf(found).equals(stamp)).toList());
    }

    /** What is that Cluster's to stop or remove: with the store, every member under the key; else what it stamped. */
    HostObjects heldBy(Cluster cluster) {
        HostObjects own = of(uidOf(cluster));
        return own.store.isPresent() ? this : own;
    }

    Optional<Resource> find(Member member) {
        return members.stream().filter(object -> is(member, object)).findFirst();
    }

    /** Empty for an object that has the label and is none of the members. */
    Optional<Member> memberOf(Resource object) {
        return Stream.of(Member.values()).filter(member -> is(member, object)).findFirst();
    }

    private boolean is(Member member, Resource object) {
        return object.name().equals(member.objectName(key))
                && (member == Member.BAO) == (object instanceof OpenBaoServer);
    }
}
