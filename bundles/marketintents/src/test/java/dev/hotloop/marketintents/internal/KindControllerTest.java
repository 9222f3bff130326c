package dev.hotloop.marketintents.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Queue;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class KindControllerTest extends MailboxFixture {
    private static final Request REQUEST = new Request("cluster", SHOP, "", "c");
    private static final String HOLDING = "{\"contract\": {\"acceptUri\": \"at://accept\"}}";
    private static final String UNREADABLE = "{\"conditions\": 7}";

    private final KindController controller = new KindController(
            MarketKind.COMPUTE_CONTRACT, new Queue(), version.mailboxes, Workspaces.ALL, Clock.systemUTC());

    private Untyped onServer;

    @SuppressWarnings("unchecked")
    private final Client client = (Client) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Client.class},
            (proxy, edit, arguments) -> onServer = ((UnaryOperator<Untyped>) arguments[1]).apply(onServer));

    @Test
    void theFinalizerIsTakenOnlyFromTheStateThatWasJudged() {
        onServer = deleted(2, HOLDING);

        assertThat(controller.reconcile(REQUEST, deleted(1, "{}"), client)).isInstanceOf(Result.Waiting.class);
        assertThat(onServer.metadata().finalizers()).containsExactly(Finalizers.COMPUTE_CONTRACT);

        onServer = deleted(3, "{}");
        assertThat(controller.reconcile(REQUEST, onServer, client)).isEqualTo(Result.done());
        assertThat(onServer.metadata().finalizers()).isEmpty();
    }

    @Test
    void aMonitorThatIsDoneLetsNoHeldContractGo() {
        version.subscribe(1, Subscription.in(SHOP).on(ComputeContract.class, this::note));
        onServer = deleted(1, HOLDING);
        controller.reconcile(REQUEST, onServer, client);
        await().until(() -> heard.size() == 1 && state.isEmpty());

        assertThat(controller.reconcile(REQUEST, onServer, client))
                .isEqualTo(Result.waiting("it holds a guest, and no subscriber is responsible for releasing it"));
    }

    @Test
    void everyResponsibleSubscriberMustBeDone() {
        version.subscribe(1, Subscription.in(SHOP).responsibleForContracts(this::note));
        version.subscribe(2, Subscription.in(SHOP).responsibleForContracts(this::noteAndBlock));
        onServer = deleted(1, HOLDING);

        await().untilAsserted(() -> assertThat(controller.reconcile(REQUEST, onServer, client))
                .isEqualTo(Result.waiting("Subscriber 2 has not answered yet")));
        gate.countDown();

        await().until(() -> controller.reconcile(REQUEST, onServer, client).equals(Result.done()));
        assertThat(onServer.metadata().finalizers()).isEmpty();
    }

    @Test
    void anUnreadableObjectFailsAloneAndItsDeletionIsStillReported() throws Exception {
        version.server.put(CONTRACTS, Set.of("uid"));
        version.subscribe(
                1, Subscription.in(SHOP).on(ComputeContract.class, this::note).whenSynced(() -> heard.add("synced")));

        assertThatThrownBy(() -> controller.reconcile(REQUEST, deleted(1, UNREADABLE), client))
                .isInstanceOf(ApiException.Invalid.class)
                .hasMessageContaining("ComputeContract c in root:shop cannot be read");
        await().until(() -> heard.contains("synced"));
        ControllerSpec.of(controller.define())
                .gone()
                .gone(REQUEST, deleted(1, UNREADABLE), Gone.Reason.DELETED, client);

        await().untilAsserted(() -> assertThat(heard).containsExactly("synced", "uid gone"));
    }

    private static Untyped deleted(int revision, String status) {
        return Kind.of(ComputeContract.class).untyped().decode(Json.parse("""
                {"metadata": {"name": "c", "uid": "uid", "resourceVersion": "%d", "finalizers": ["%s"],
                  "deletionTimestamp": "2026-01-02T03:04:05Z"}, "status": %s}
                """.formatted(
                        revision, Finalizers.COMPUTE_CONTRACT, status)));
    }
}
