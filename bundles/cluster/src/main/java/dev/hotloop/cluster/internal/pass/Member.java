package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.RestartPolicy;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The processes of a control plane. {@link #BAO} is an OpenBaoServer, and the others are HostProcesses. */
enum Member {
    FRONT("front"),
    KINE("kine@a"),
    BAO("bao"),
    K3S("k3s@a"),
    CCM("ccm"),
    ESOWH("esowh"),
    ESO("eso"),
    LINK_APISERVER("link-apiserver"),
    LINK_OPENBAO("link-openbao");

    private final String id;

    Member(String id) {
        this.id = id;
    }

    static Optional<Member> named(String id) {
        return Arrays.stream(values()).filter(member -> member.id.equals(id)).findFirst();
    }

    /** What must be ready before this member is created, besides the store. */
    List<Member> needs() {
        return switch (this) {
            case FRONT -> List.of();
            case KINE, BAO -> List.of(FRONT);
            case K3S -> List.of(FRONT, KINE, BAO);
            case CCM, ESOWH -> List.of(K3S);
            case ESO -> List.of(K3S, BAO);
            case LINK_APISERVER -> List.of(FRONT, K3S);
            case LINK_OPENBAO -> List.of(BAO);
        };
    }

    /** Whether it needs the other, directly or not. */
    boolean dependsOn(Member other) {
        return needs().stream().anyMatch(need -> need == other || need.dependsOn(other));
    }

    String restartPolicy() {
        return switch (this) {
            case FRONT, LINK_APISERVER, LINK_OPENBAO -> RestartPolicy.ALWAYS;
            default -> RestartPolicy.ON_FAILURE;
        };
    }

    String objectName(String key) {
        return "c-" + key + "-" + id.replace('@', '-');
    }

    String label() {
        return id.replace('@', '.');
    }

    String program() {
        return id.replaceFirst("@.*", "");
    }

    @Override
    public String toString() {
        return id;
    }
}
