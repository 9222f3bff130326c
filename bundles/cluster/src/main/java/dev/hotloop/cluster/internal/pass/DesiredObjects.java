package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import java.util.List;
import java.util.Objects;

/**
 * What a Cluster's objects look like. The methods that take an object set this Pass's fields on it and keep all others,
 * so they serve to create and to correct.
 */
record DesiredObjects(Ref ref, Cluster cluster, ClusterSettings settings) {
    private static final int FRONT_GRACE_SECONDS = 10;
    private static final int GRACE_SECONDS = 30;
    private static final int FRONT_FD_STORE = 32;

    Postgres store() {
        return stamp(Postgres.of(
                Meta.named(HostObjects.storeName(ref.key())),
                Postgres.Spec.EMPTY.withDatabases(List.of("k3s", "openbao"))));
    }

    Postgres stamp(Postgres store) {
        return store.withMetadata(HostObjects.stamped(store.metadata(), ref, cluster));
    }

    HostProcess process(Member member) {
        return process(member, HostProcess.of(Meta.named(member.objectName(ref.key())), HostProcess.Spec.EMPTY));
    }

    HostProcess process(Member member, HostProcess base) {
        boolean front = member == Member.FRONT;
        return base.withMetadata(meta(member, base.metadata()).withFinalizer(Finalizers.CLUSTER_MEMBER))
                .withSpec(base.specOrEmpty()
                        .withUnit(unit(member))
                        .withSlice(slice())
                        .withExec(settings.exec(member, ref.key()))
                        .withArgv(settings.argv(member, ref.key()))
                        .withEnv(settings.env(member, ref.key()))
                        .withAfter(after(member))
                        .withWants(after(member))
                        .withRestartPolicy(member.restartPolicy())
                        .withPlacement(HostProcess.Placement.SUPERVISOR)
                        .withStop(new HostProcess.Stop("SIGTERM", front ? FRONT_GRACE_SECONDS : GRACE_SECONDS))
                        .withFdStore(front ? FRONT_FD_STORE : 0));
    }

    OpenBaoServer bao(Postgres store) {
        return bao(store, OpenBaoServer.of(Meta.named(Member.BAO.objectName(ref.key())), OpenBaoServer.Spec.EMPTY));
    }

    OpenBaoServer bao(Postgres store, OpenBaoServer base) {
        Postgres.Status status = store.statusOrEmpty();
        OpenBaoServer.Database database = new OpenBaoServer.Database(
                Objects.requireNonNullElse(status.socketDir(), ""),
                Objects.requireNonNullElse(status.user(), ""),
                "openbao");
        return base.withMetadata(meta(Member.BAO, base.metadata()))
                .withSpec(base.specOrEmpty()
                        .withUnit(unit(Member.BAO))
                        .withSlice(slice())
                        .withExec(settings.exec(Member.BAO, ref.key()))
                        .withListen(settings.baoListen().isEmpty() ? null : fill(settings.baoListen()))
                        .withAfter(after(Member.BAO))
                        .withWants(after(Member.BAO))
                        .withRestartPolicy(Member.BAO.restartPolicy())
                        .withStorage(new OpenBaoServer.Backend(database)));
    }

    Node node(String name) {
        return Node.of(Meta.named(name).withOwner(Owner.of(cluster)), new Node.Spec(new LocalRef(cluster.name())));
    }

    NodeClaim claim(String name, List<String> deniedBidders) {
        ClusterSettings.Join join = settings.join();
        return NodeClaim.of(
                Meta.named(name).withOwner(Owner.of(cluster)),
                NodeClaim.Spec.of(
                                new LocalRef(ref.key()),
                                name,
                                ref.did(),
                                join.port(),
                                fill(join.address()),
                                fill(join.tokenFile()),
                                fill(join.passwordFile()),
                                fill(join.caFile()))
                        .withDenyBidderDids(deniedBidders));
    }

    private Meta meta(Member member, Meta base) {
        return HostObjects.stamped(base, ref, cluster).withLabel(Labels.MEMBER, member.label());
    }

    private List<String> after(Member member) {
        return switch (member) {
            case FRONT -> List.of();
            case KINE, BAO -> List.of(settings.unitPrefix() + "pg-" + HostObjects.storeName(ref.key()) + ".service");
            case K3S -> List.of(unit(Member.KINE));
            case CCM, ESOWH, ESO, LINK_APISERVER -> List.of(unit(Member.FRONT));
            case LINK_OPENBAO -> List.of(unit(Member.BAO));
        };
    }

    private String unit(Member member) {
        return settings.unitPrefix() + "c-" + ref.key() + "-" + member + ".service";
    }

    private String slice() {
        return settings.unitPrefix() + "cluster-" + ref.key().replace('-', '_') + ".slice";
    }

    private String fill(String text) {
        return ClusterSettings.fill(text, ref.key());
    }
}
