package dev.hotloop.contracts.compose;

import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.DispatcherTLS;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.GatewayAPI;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.IngressProxy;
import dev.hotloop.contracts.kinds.Pds;
import dev.hotloop.contracts.kinds.Plc;
import dev.hotloop.contracts.kinds.PolicyEngine;
import dev.hotloop.contracts.kinds.Relay;
import dev.hotloop.contracts.kinds.Requester;
import dev.hotloop.contracts.kinds.Service;
import dev.hotloop.contracts.kinds.SshServer;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Untyped;
import java.util.Arrays;
import java.util.Optional;

/** The kinds that a root can be made of, and the order in which they are removed. */
public enum ComponentType {
    SERVICE(Service.class, 0),
    EXPOSURE(Exposure.class, 0),
    BIDDER(Bidder.class, 1),
    GATEWAY_API(GatewayAPI.class, 1),
    SSH_SERVER(SshServer.class, 1),
    REQUESTER(Requester.class, 2),
    GUEST_CONTROL_PLANE(GuestControlPlane.class, 2),
    POLICY_ENGINE(PolicyEngine.class, 2),
    INGRESS_PROXY(IngressProxy.class, 3),
    DISPATCHER_TLS(DispatcherTLS.class, 3),
    PLC(Plc.class, 4),
    RELAY(Relay.class, 4),
    PDS(Pds.class, 5);

    private final Class<?> type;
    private final int rank;

    ComponentType(Class<?> type, int rank) {
        this.type = type;
        this.rank = rank;
    }

    /** The type whose kind has that name, such as {@code GuestControlPlane}. */
    public static Optional<ComponentType> named(String kind) {
        return Arrays.stream(values())
                .filter(each -> each.kindName().equals(kind))
                .findFirst();
    }

    public Kind<Untyped> kind() {
        return Kind.of(type).untyped();
    }

    public String kindName() {
        return Kind.of(type).name();
    }

    /** A rank is deleted only when all lower ranks are gone, so nothing loses what it depends on while it runs. */
    public int rank() {
        return rank;
    }

    /** Whether it only makes another component reachable. Those do not count towards a root's readiness. */
    public boolean exposes() {
        return this == SERVICE || this == EXPOSURE;
    }
}
