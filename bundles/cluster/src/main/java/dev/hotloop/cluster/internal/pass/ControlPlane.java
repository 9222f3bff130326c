package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Annotations;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The next step towards a store and members that are all ready.
 *
 * @param missing the members that are not ready, sorted, after the store if that is not
 * @param failures what will not mend by waiting
 */
record ControlPlane(List<Write> writes, List<String> missing, List<String> failures) {

    static ControlPlane plan(Observed seen, ClusterSettings settings) {
        DesiredObjects desired = new DesiredObjects(seen.ref(), seen.cluster(), settings);
        HostObjects host = seen.host();
        List<Write> writes = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        List<String> failures = new ArrayList<>();

        if (host.store().isEmpty()) {
            writes.add(new Write.Create(desired.store()));
        } else if (host.store().get().metadata().deleting()) {
            failures.add("The store " + host.store().get().name() + " is being deleted");
        }
        Optional<Postgres> store = host.store().filter(Health::storeReady);

        List<Member> ready = new ArrayList<>();
        for (Member member : settings.members().stream().sorted().toList()) {
            Optional<Resource> found = host.find(member);
            boolean stray = found.isPresent() && isOthers(found.get(), seen);
            if (stray) {
                replace(found.get(), writes);
            } else if (found.isPresent()) {
                maintain(member, found.get(), store, seen, desired, writes);
                Health.failure(found.get()).ifPresent(why -> failures.add("Member " + member + " has failed: " + why));
            } else if (store.isPresent() && ready.containsAll(member.needs())) {
                writes.add(new Write.Create(member == Member.BAO ? desired.bao(store.get()) : desired.process(member)));
            }
            if (found.filter(Health::ready).isPresent() && !stray) {
                ready.add(member);
            } else {
                missing.add(member.toString());
            }
        }
        writes.addAll(Reap.members(
                host,
                object -> host.memberOf(object)
                        .filter(member -> !settings.members().contains(member))
                        .isPresent()));

        missing.sort(null);
        if (store.isEmpty()) {
            missing.add(0, "the store");
        }
        return new ControlPlane(List.copyOf(writes), List.copyOf(missing), List.copyOf(failures));
    }

    /** Whether an earlier Cluster of this home left it behind. */
    private static boolean isOthers(Resource member, Observed seen) {
        return HostObjects.stampOf(member)
                .filter(uid -> !uid.equals(HostObjects.uidOf(seen.cluster())))
                .isPresent();
    }

    private static void maintain(
            Member member,
            Resource found,
            Optional<Postgres> store,
            Observed seen,
            DesiredObjects desired,
            List<Write> writes) {
        if (found instanceof HostProcess process) {
            if (Health.lost(process)) {
                replace(process, writes);
                return;
            }
            Optional<String> verified = Health.unverified(process).filter(id -> seen.passesProbe(process.name()));
            correct(process, latest -> verify(desired.process(member, latest), verified), writes);
        } else if (store.isPresent() && !found.metadata().deleting()) {
            correct((OpenBaoServer) found, latest -> desired.bao(store.get(), latest), writes);
        }
    }

    private static HostProcess verify(HostProcess process, Optional<String> invocation) {
        return invocation
                .map(id -> process.withMetadata(process.metadata().withAnnotation(Annotations.VERIFIED_INVOCATION, id)))
                .orElse(process);
    }

    /** Removes the member; a later pass finds it missing and creates it. */
    private static void replace(Resource member, List<Write> writes) {
        if (member instanceof HostProcess process) {
            correct(
                    process,
                    latest -> latest.withMetadata(latest.metadata().withoutFinalizer(Finalizers.CLUSTER_MEMBER)),
                    writes);
        }
        if (!member.metadata().deleting()) {
            writes.add(new Write.Delete(member));
        }
    }

    private static <T extends Resource> void correct(T object, UnaryOperator<T> change, List<Write> writes) {
        if (!change.apply(object).equals(object)) {
            writes.add(new Write.Edit<>(object, change));
        }
    }
}
