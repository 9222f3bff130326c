package dev.hotloop.suite.guest;

import static dev.hotloop.suite.guest.Plane.event;
import static dev.hotloop.suite.guest.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.guest.EventPublisher;
import dev.hotloop.contracts.guest.GuestEvent;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.ComponentIdentity;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.kinds.IdentityMode;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(300)
class SimulatedPlaneTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with(Plane.BUNDLE, "simulator")
            .exports(Exports.APPLICATIONS, Exports.COMPUTE_VMS, Exports.MARKET_IDENTITIES);

    @Test
    void aRunningGuestReportsInGetsAGrantAndAnswersItsEvents(Workspace shop) {
        shop.create(MarketIdentity.of(Meta.named("me"), MarketIdentity.Spec.of(IdentityMode.LOCAL_REPO)));
        ComponentIdentity me = ComponentIdentity.EMPTY.withMarketIdentityRef(ObjectRef.of("MarketIdentity", "me"));
        Plane plane = new Plane(hotloop.host(), shop, GuestControlPlane.Spec.EMPTY.withIdentity(me));
        List<GuestEvent> answers = new CopyOnWriteArrayList<>();
        hotloop.host().register(EventPublisher.class, (target, event) -> answers.add(event));

        ComputeVM vm = plane.vm();

        shop.await(vm, booted -> {
            assertThat(booted.statusOrEmpty().market()).isNotNull();
            assertThat(booted.status().market().guest().address())
                    .isEqualTo(booted.status().addresses().guest());
            assertThat(booted.status().market().guest().hostKeys()).hasSize(1);
        });
        assertThat(shop.await(GuestIdentityGrant.class, vm.name() + "-login")
                        .metadata()
                        .ownerReferences())
                .containsExactly(Owner.of(vm));
        hotloop.host().redeploy(Plane.BUNDLE);
        plane.events.append(VmId.of(vm), event(1));
        eventually(() -> assertThat(answers)
                .singleElement()
                .extracting(GuestEvent::record)
                .asString()
                .contains(event(1).uri()));
        eventually(() ->
                assertThat(plane.hub.subscribe(VmId.of(vm)).next(Duration.ZERO)).isEmpty());
    }
}
