package dev.hotloop.suite.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Condition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Arrays;
import java.util.Map;

/** The example's Databases, as a tenant and the operator of the cluster see them. */
final class Databases {
    static final Kind<Untyped> KIND =
            new Kind<>("example.hotloop.dev", "v1alpha1", "Database", "databases", true, "databases", Untyped.class);

    private Databases() {}

    static Untyped create(Workspace tenant, String name) {
        return tenant.create(
                Untyped.of(KIND, Meta.named(name).withNamespace("default")).with("spec", Map.of("memoryMiB", 256)));
    }

    /** Creates one, and waits until all its children exist. */
    static Untyped provision(Workspace tenant, String name) {
        return awaitReason(tenant, create(tenant, name), "Starting");
    }

    static Untyped awaitReason(Workspace tenant, Untyped db, String reason) {
        return tenant.await(
                db,
                now -> assertThat(Condition.find(now, "Ready").map(Condition::reason))
                        .contains(reason));
    }

    static String childOf(Untyped db) {
        return "db-" + db.metadata().uid();
    }

    /** Waits until exactly these have a StatefulSet. */
    static void awaitServers(Workspace fleet, Untyped... databases) {
        fleet.awaitList(
                StatefulSet.class,
                sets -> assertThat(sets)
                        .map(set -> set.getMetadata().getName())
                        .containsExactlyInAnyOrderElementsOf(
                                Arrays.stream(databases).map(Databases::childOf).toList()));
    }

    static void awaitNamespacesDeleted(Workspace fleet) {
        fleet.awaitList(
                Namespace.class,
                all -> assertThat(all).allMatch(each -> each.getMetadata().getDeletionTimestamp() != null));
        awaitServers(fleet);
    }

    static void unbind(Workspace tenant) {
        String binding = "/apis/apis.kcp.io/v1alpha2/apibindings";
        tenant.request("DELETE", binding + "/databases", null);
        tenant.awaitGone(
                new Kind<>("apis.kcp.io", "v1alpha2", "APIBinding", "apibindings", false, "", Untyped.class),
                "databases");
    }
}
