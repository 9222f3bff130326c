package dev.hotloop.suite.guest;

import static dev.hotloop.suite.guest.Plane.event;
import static dev.hotloop.suite.guest.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.guest.EventPublisher;
import dev.hotloop.contracts.guest.EventStream;
import dev.hotloop.contracts.guest.GuestEvent;
import dev.hotloop.contracts.guest.Hub;
import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.guest.InputListener;
import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.contracts.guest.QueuedEvent;
import dev.hotloop.contracts.guest.Source;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.State;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.osgi.framework.Bundle;

/** The consumers here open their handles, hubs and streams once, and never again. */
@Timeout(300)
class PlaneSwapTest {
    private static final String PID = "hotloop.guestcontrolplane";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with(Plane.BUNDLE).exports(Exports.APPLICATIONS, Exports.COMPUTE_VMS);

    private static Workspace shop;
    private static Workspace other;

    private final Host host = hotloop.host();

    @BeforeAll
    static void share(Workspace one, Workspace two) {
        shop = one;
        other = two;
    }

    @Test
    void noCallFailsAndNoEventIsLostWhileTheBundleIsRedeployed() throws Exception {
        Plane plane = new Plane(host, shop);
        VmId vm = VmId.of(plane.vm());
        List<Long> answers = new CopyOnWriteArrayList<>();
        host.register(EventPublisher.class, (target, event) -> answers.add(Long.valueOf(event.record())));
        plane.hub.open();
        EventStream stream = plane.hub.subscribe(vm);
        Future<?> guest = inBackground(() -> {
            while (true) {
                QueuedEvent next = stream.next();
                assertThat(next.event()).isEqualTo(event(next.seq()));
                plane.hub.publish(new GuestEvent(vm, "answers", "", "", String.valueOf(next.seq())));
                plane.hub.acknowledge(vm, next.seq());
            }
        });
        AtomicBoolean swapping = new AtomicBoolean(true);
        Future<Long> bidder = inBackground(() -> {
            long sent = 0;
            while (swapping.get()) {
                assertThat(plane.events.append(vm, event(++sent))).isTrue();
                assertThat(plane.source.inputs().orElseThrow().vmIds()).contains(vm);
                awaitAnswers(answers, sent, guest);
            }
            return sent;
        });

        for (int i = 0; i < 4 && !bidder.isDone(); i++) {
            host.redeploy(Plane.BUNDLE);
            plane.vm();
        }
        swapping.set(false);

        long sent = bidder.get();
        assertThat(sent).isGreaterThan(4);
        assertThat(answers).isEqualTo(LongStream.rangeClosed(1, sent).boxed().toList());
        assertThat(plane.heard).doesNotContain(Optional.empty());
        stream.close();
        assertThatThrownBy(guest::get).hasCauseInstanceOf(HubException.Gone.class);
    }

    @Test
    void whileDisabledCallsFailAndAfterwardsEverythingGoesOn() throws Exception {
        Plane plane = new Plane(host, shop);
        VmId vm = VmId.of(plane.vm());
        plane.hub.open();
        plane.events.append(vm, event(1));
        EventStream stream = plane.hub.subscribe(vm);
        stream.next();
        Future<?> reader = inBackground(stream::next);
        int calls = plane.heard.size();

        host.disable(Plane.BUNDLE);
        try {
            assertThatThrownBy(reader::get).hasCauseInstanceOf(ApiException.Unavailable.class);
            assertThatThrownBy(() -> plane.events.append(vm, event(2))).isInstanceOf(ApiException.Unavailable.class);
        } finally {
            host.enable(Plane.BUNDLE);
        }

        plane.events.append(vm, event(2));
        assertThat(stream.next()).isEqualTo(new QueuedEvent(2, event(2)));
        eventually(() -> assertThat(plane.heard).hasSizeGreaterThan(calls));
    }

    @Test
    void aPlaneThatWasReplacedWhileTheBundleWasStoppedIsReportedGone() {
        Plane plane = new Plane(host, shop);
        VmId vm = VmId.of(plane.vm());
        plane.hub.open();

        host.stop(Plane.BUNDLE);
        shop.delete(plane.object);
        GuestControlPlane successor =
                shop.create(GuestControlPlane.of(Meta.named(plane.target.name()), GuestControlPlane.Spec.EMPTY));
        host.start(Plane.BUNDLE);

        plane.awaitInputs(inputs ->
                assertThat(inputs.uid()).isEqualTo(successor.metadata().uid()));
        assertThat(plane.heard).containsOnlyOnce(Optional.empty());
        assertThatThrownBy(() -> plane.events.append(vm, event(1))).isInstanceOf(HubException.NotOpen.class);
    }

    @Test
    void aListenerOrPublisherThatHangsHoldsUpNeitherOthersNorASwap() throws Exception {
        Plane plane = new Plane(host, shop);
        VmId vm = VmId.of(plane.vm());
        CountDownLatch hanging = new CountDownLatch(2);
        CountDownLatch resume = new CountDownLatch(1);
        Runnable hang = () -> {
            hanging.countDown();
            Awaitility.await().forever().until(() -> resume.getCount() == 0);
        };
        host.register(InputListener.class, (target, inputs) -> hang.run());
        host.register(EventPublisher.class, (target, event) -> hang.run());
        Future<?> publishing = inBackground(() -> {
            plane.hub.publish(new GuestEvent(vm, "answers", "", "", "{}"));
            return null;
        });
        hanging.await();

        host.redeploy(Plane.BUNDLE);
        plane.vm();

        assertThat(publishing).as("not interrupted by a drain").isNotDone();
        resume.countDown();
        publishing.get();
    }

    @Test
    void aCanaryTakesTheFeedsAndHubsOfJustItsWorkspaces() throws Exception {
        List<Plane> planes = List.of(new Plane(host, shop), new Plane(host, other));
        List<VmId> vms = planes.stream().map(plane -> VmId.of(plane.vm())).toList();
        planes.forEach(plane -> plane.hub.open());
        List<EventStream> streams = List.of(
                planes.get(0).hub.subscribe(vms.get(0)), planes.get(1).hub.subscribe(vms.get(1)));
        Bundle canary = host.context().installBundle(Hotloop.jar(Plane.BUNDLE).toUri() + "?canary");
        canary.start();
        eventually(() -> assertThat(host.controller(Plane.BUNDLE).versions())
                .hasSize(2)
                .allMatch(version -> version.state() == State.RUNNING));
        Future<?> bystander = planes.get(1).hub.poll(planes.get(1).hub.stateDir(), vms.get(1), 0);
        Future<?> moved = planes.get(0).hub.poll(planes.get(0).hub.stateDir(), vms.get(0), 0);

        host.admin().serve(canary.getBundleId(), Workspaces.matching(shop.path()));

        assertThat(moved).isDone();
        assertThat(bystander).isNotDone();
        for (int round = 1; round <= 2; round++) {
            for (int i = 0; i < planes.size(); i++) {
                planes.get(i).vm();
                planes.get(i).events.append(vms.get(i), event(round));
                assertThat(streams.get(i).next().seq()).isEqualTo(round);
            }
            if (round == 1) {
                canary.uninstall();
            }
        }
    }

    @Test
    void settingsTakeEffectWhileTheHubStaysOpen() {
        Plane plane = new Plane(host, shop);
        VmId vm = VmId.of(plane.vm());
        plane.hub.open();
        plane.events.append(vm, event(1));
        try {
            host.configure(PID, Map.of("queueEvents", 1, "workspaces", new String[] {shop.path()}));
            Source elsewhere = host.service(Handles.class).open(Source.class, Planes.at(other.path(), "any"));
            eventually(() -> assertThatThrownBy(elsewhere::inputs).isInstanceOf(ApiException.Unavailable.class));
            eventually(() ->
                    assertThatThrownBy(() -> plane.events.append(vm, event(2))).isInstanceOf(HubException.Full.class));
        } finally {
            host.configure(PID, Map.of("queueEvents", 256, "workspaces", new String[] {"*"}));
            new Plane(host, other);
        }
    }

    @Test
    void eventsOutliveTheHost() throws InterruptedException {
        Plane plane = new Plane(host, shop);
        VmId vm = VmId.of(plane.vm());
        plane.hub.open();
        plane.events.append(vm, event(1));
        plane.events.append(vm, event(2));
        plane.hub.acknowledge(vm, 1);

        host.restart();
        host.awaitReady();

        Hub hub = host.service(Handles.class).open(Hub.class, plane.target);
        Awaitility.await()
                .atMost(Duration.ofSeconds(90))
                .ignoreException(ApiException.Unavailable.class)
                .untilAsserted(hub::open);
        assertThat(hub.subscribe(vm).next()).isEqualTo(new QueuedEvent(2, event(2)));
    }

    private static void awaitAnswers(List<Long> answers, long count, Future<?> guest) throws Exception {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(90))
                .until(() -> answers.size() >= count || guest.isDone());
        if (guest.isDone()) {
            guest.get();
        }
    }

    private static <T> Future<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }
}
