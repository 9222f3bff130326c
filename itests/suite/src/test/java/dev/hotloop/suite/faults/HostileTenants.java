package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Patience.retrying;

import dev.hotloop.runtime.Registration;
import dev.hotloop.suite.faults.gadgets.GadgetController;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.Hotloop;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.List;
import java.util.function.Predicate;

/**
 * The cards in which tenants misbehave. Each keeps that up until a quiet tenant has been answered, then ends it and
 * checks the hostile tenants' own results. Between cards they have no objects.
 */
record HostileTenants(
        Hotloop hotloop, List<Tenant> tenants, SoakHosts hosts, Traffic traffic, SoakPlan plan, Patience patience) {
    private static final int HANGING_EACH = 4;
    private static final int BALLAST_BYTES = 500_000;

    void hang() {
        for (Tenant tenant : tenants) {
            for (int i = 0; i < HANGING_EACH; i++) {
                tenant.change("hanging" + i, GadgetController.HANG, false);
            }
        }
        tenants.forEach(tenant -> patience.until("a reconcile to hang in " + tenant.workspace(), tenant::hangs));
        traffic.awaitQuietAnswer("while others hang");
        clear(tenants);
    }

    /** As if their admission webhooks had stopped answering. */
    void stall() {
        List<String> clusters = tenants.stream()
                .map(tenant -> retrying(tenant.workspace()::cluster))
                .toList();
        Predicate<Call> theirs = call -> call.isWrite() && clusters.stream().anyMatch(call::isIn);
        try (Registration stalled = hosts.inject(theirs, new Fault.Stall())) {
            tenants.forEach(tenant -> tenant.change("stalled", "late", false));
            patience.until(
                    "a write to stall",
                    () -> hosts.proxies().stream()
                            .flatMap(proxy -> proxy.open().stream())
                            .anyMatch(theirs));
            traffic.awaitQuietAnswer("while the writes of others stall");
            // A held write must not arrive after its host has lost the Lease, which no host can prevent.
            hosts.cut(theirs);
        }
        awaitResults(tenants);
        clear(tenants);
    }

    void flood() {
        Tenant tenant = tenants.get(0);
        for (int i = 0; i < plan.flood(); i++) {
            tenant.change("flood" + i, "one of many", false);
            tenant.change("flood0", "change " + i, false);
        }
        traffic.awaitQuietAnswer("after another's flood");
        awaitResults(List.of(tenant));
        clear(List.of(tenant));
    }

    /**
     * The gadget is the tenant's largest object, so it is the first whose content the cache drops.
     *
     * @param list makes hosts list what the tenant has stored
     */
    void grow(Runnable list) {
        Tenant tenant = tenants.get(0);
        String text = "x".repeat(BALLAST_BYTES * 6 / 10);
        tenant.change("large", text, false);
        long pieces = plan.hugeBytes() / BALLAST_BYTES;
        for (int i = 0; i < pieces; i++) {
            ConfigMap piece = ballast(i, "x".repeat(BALLAST_BYTES));
            retrying(() -> tenant.workspace().apply(piece));
            patience.check();
        }
        list.run();
        tenant.change("large", text + " changed", false);
        traffic.awaitQuietAnswer("beside a huge one");
        awaitResults(List.of(tenant));
        for (int i = 0; i < pieces; i++) {
            ConfigMap piece = ballast(i, "");
            retrying(() -> tenant.workspace().delete(piece));
        }
        clear(List.of(tenant));
    }

    /** Unbinds with a reconcile due, and binds again as soon as the server allows. */
    void rebind() {
        Tenant tenant = tenants.get(tenants.size() - 1);
        tenant.change("rebound", "before", false);
        tenant.unbind();
        patience.until("the binding of " + tenant.workspace() + " to go", () -> tenant.bindAgain(hotloop));
        tenant.change("rebound", "after", false);
        traffic.awaitQuietAnswer("while another rebinds");
        awaitResults(List.of(tenant));
        clear(List.of(tenant));
    }

    private void clear(List<Tenant> some) {
        some.forEach(Tenant::deleteAll);
        awaitResults(some);
    }

    private void awaitResults(List<Tenant> some) {
        some.forEach(tenant -> patience.untilNone("the results of a hostile tenant", tenant::findings));
    }

    private static ConfigMap ballast(int number, String text) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withName("ballast" + number)
                .endMetadata()
                .addToData("text", text)
                .build();
    }
}
