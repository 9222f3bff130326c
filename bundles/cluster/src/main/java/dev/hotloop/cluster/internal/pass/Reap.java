package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.runtime.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The next step in taking down what runs for a Cluster: first the nodes, then the members. The store stays.
 *
 * @param waitingFor what is still there, or empty when nothing is
 */
record Reap(List<Write> writes, String waitingFor) {

    static Reap plan(Observed seen) {
        List<Machine> machines = Machine.of(seen);
        List<Write> writes = new ArrayList<>();
        machines.forEach(machine -> writes.addAll(machine.release()));
        List<Resource> claims = machines.stream()
                .<Resource>flatMap(machine -> machine.claim().stream())
                .toList();
        if (!claims.isEmpty()) {
            return new Reap(writes, describe("NodeClaim", claims));
        }
        HostObjects host = seen.host().heldBy(seen.cluster());
        writes.addAll(members(host, member -> true));
        if (!host.members().isEmpty()) {
            return new Reap(writes, describe("member", host.members()));
        }
        List<Resource> nodes = machines.stream()
                .<Resource>flatMap(machine -> machine.node().stream())
                .toList();
        return new Reap(writes, nodes.isEmpty() ? "" : describe("Node", nodes));
    }

    boolean done() {
        return waitingFor.isEmpty();
    }

    /** Deletes those of the chosen members that no other needs, and removes the finalizer of deleted ones that have stopped. */
    static List<Write> members(HostObjects host, Predicate<Resource> chosen) {
        List<Write> writes = new ArrayList<>();
        for (Resource member : host.members().stream().filter(chosen).toList()) {
            if (!member.metadata().deleting()) {
                if (!needed(member, host, chosen)) {
                    writes.add(new Write.Delete(member));
                }
            } else if (member instanceof HostProcess process
                    && !withoutFinalizerIfDown(process).equals(process)) {
                writes.add(new Write.Edit<>(process, Reap::withoutFinalizerIfDown));
            }
        }
        return writes;
    }

    /** An object that is none of the members is taken to need all of them. */
    private static boolean needed(Resource object, HostObjects host, Predicate<Resource> chosen) {
        Optional<Member> member = host.memberOf(object);
        return member.isPresent()
                && host.members().stream()
                        .filter(chosen)
                        .anyMatch(other -> host.memberOf(other)
                                .map(known -> known.dependsOn(member.get()))
                                .orElse(true));
    }

    private static HostProcess withoutFinalizerIfDown(HostProcess process) {
        return Health.down(process)
                ? process.withMetadata(process.metadata().withoutFinalizer(Finalizers.CLUSTER_MEMBER))
                : process;
    }

    /** Names those that hold things up, which are the deleted ones if there are any. */
    private static String describe(String what, List<Resource> objects) {
        boolean anyDeleted =
                objects.stream().anyMatch(object -> object.metadata().deleting());
        return what + " "
                + String.join(
                        ", ",
                        objects.stream()
                                .filter(object ->
                                        !anyDeleted || object.metadata().deleting())
                                .map(Resource::name)
                                .sorted()
                                .toList());
    }
}
