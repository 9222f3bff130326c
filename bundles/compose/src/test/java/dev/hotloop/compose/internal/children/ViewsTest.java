package dev.hotloop.compose.internal.children;

import static dev.hotloop.compose.internal.children.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.ComponentView;
import dev.hotloop.contracts.kinds.ComponentStatus;
import dev.hotloop.contracts.kinds.ComponentStatus.Endpoint;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ViewsTest {
    @Test
    void servicesAndExposuresShowTheirAddressesAsEndpoints() {
        assertThat(view(ComponentType.SERVICE, "{'endpoints':['a','b']}")
                        .status()
                        .endpoints())
                .containsExactly(
                        Endpoint.of("endpoint-0").withUrl("a"),
                        Endpoint.of("endpoint-1").withUrl("b"));
        assertThat(view(ComponentType.EXPOSURE, "{'address':'https://a','endpoint':'h:1'}")
                        .status()
                        .endpoints())
                .containsExactly(Endpoint.of("url").withUrl("https://a").withAddress("h:1"));
        assertThat(view(ComponentType.EXPOSURE, "{'endpoint':'h:1'}").status().endpoints())
                .isEmpty();
    }

    @Test
    void noStatusIsNotReadyAndAnUnreadableOneIsAnError() {
        assertThat(view(ComponentType.PDS, "null").status()).isEqualTo(ComponentStatus.of(false));
        assertThatThrownBy(() -> view(ComponentType.PDS, "{'restarts':'many'}"))
                .isInstanceOf(ApiException.Invalid.class)
                .hasMessageContaining("Pds/x in root:shop");
    }

    @Test
    void componentsGoRankByRank() {
        List<ComponentView> left = new ArrayList<>(Arrays.stream(ComponentType.values())
                .map(type -> view(type, "{}"))
                .toList());
        List<List<String>> rounds = new ArrayList<>();
        while (!left.isEmpty()) {
            List<ComponentView> round = Views.nextToGo(left);
            rounds.add(round.stream().map(view -> view.type().kindName()).toList());
            left.removeAll(round);
        }

        assertThat(rounds)
                .containsExactly(
                        List.of("Service", "Exposure"),
                        List.of("Bidder", "GatewayAPI", "SshServer"),
                        List.of("Requester", "GuestControlPlane", "PolicyEngine"),
                        List.of("IngressProxy", "DispatcherTLS"),
                        List.of("Plc", "Relay"),
                        List.of("Pds"));
    }

    @Test
    void aTerminatingComponentHoldsBackTheNextRank() {
        Untyped going = Untyped.of(ComponentType.BIDDER.kind(), Meta.named("x"))
                .with("metadata", json("{'name':'x','deletionTimestamp':'2026-01-02T12:00:00Z'}"));

        assertThat(Views.nextToGo(
                        List.of(Views.of(ComponentType.BIDDER, "root:shop", going), view(ComponentType.PDS, "{}"))))
                .isEmpty();
    }

    @Test
    @Timeout(60)
    void allKindsAreListedAtOnceAndSorted() {
        Phaser together = new Phaser(ComponentType.values().length);

        List<String> kinds = ComponentLists.list(task -> new Thread(task).start(), type -> {
            together.arriveAndAwaitAdvance();
            return List.of(type.kindName());
        });

        assertThat(kinds).hasSize(13).isSorted();
    }

    @Test
    void everyFailedListIsReported() {
        assertThatThrownBy(() -> ComponentLists.list(Runnable::run, type -> {
                    if (type.exposes()) {
                        throw new ApiException.Forbidden(type.kindName());
                    }
                    return List.of(type);
                }))
                .isInstanceOf(ApiException.Forbidden.class)
                .hasMessage("Exposure")
                .hasSuppressedException(new ApiException.Forbidden("Service"));
    }

    private static ComponentView view(ComponentType type, String status) {
        return Views.of(
                type, "root:shop", Untyped.of(type.kind(), Meta.named("x")).with("status", json(status)));
    }
}
