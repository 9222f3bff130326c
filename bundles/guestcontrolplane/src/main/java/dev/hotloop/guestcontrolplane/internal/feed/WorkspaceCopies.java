package dev.hotloop.guestcontrolplane.internal.feed;

import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Mapper;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Untyped;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** One decoded copy of the VMs and grants of each workspace that has planes, which all of them share. Thread-safe. */
public final class WorkspaceCopies {
    /** @param planes the UIDs of those that use it; touched only inside the map's {@code compute} */
    private record Copy(
            String path, Set<String> planes, DecodedList<ComputeVM> vms, DecodedList<GuestIdentityGrant> grants) {}

    private final Map<String, Copy> byCluster = new ConcurrentHashMap<>();

    /** The mapper for one of {@link InputReader#KINDS}. It notes which object changed, and wakes every plane there. */
    public Mapper<Untyped> mapper(Kind<?> kind) {
        return new Mapper<>() {
            @Override
            public Collection<Request> map(Request source, Untyped object) {
                return unreadable(source);
            }

            @Override
            public Collection<Request> unreadable(Request source) {
                Copy copy = byCluster.get(source.cluster());
                if (copy != null && kind.type() == ComputeVM.class) {
                    copy.vms.changed(source.name());
                } else if (copy != null && kind.type() == GuestIdentityGrant.class) {
                    copy.grants.changed(source.name());
                }
                return List.of(source.all());
            }
        };
    }

    /** For a reconcile. The copy is in place before it is filled, so no event in between is missed. */
    public Inputs read(Request request, GuestControlPlane plane, Client client) {
        Copy copy = byCluster.compute(request.cluster(), (cluster, known) -> {
            Copy used = known != null
                    ? known
                    : new Copy(request.workspace(), new HashSet<>(), InputReader.vms(), InputReader.grants());
            used.planes.add(InputReader.uidOf(plane));
            return used;
        });
        return InputReader.read(plane, client, copy.vms, copy.grants);
    }

    /** The copy goes with the last of its planes. */
    public void forget(Request request, String planeUid) {
        byCluster.computeIfPresent(request.cluster(), (cluster, copy) -> {
            copy.planes.remove(planeUid);
            return copy.planes.isEmpty() ? null : copy;
        });
    }

    public void handOver(Predicate<String> workspaces) {
        byCluster.values().removeIf(copy -> workspaces.test(copy.path));
    }
}
