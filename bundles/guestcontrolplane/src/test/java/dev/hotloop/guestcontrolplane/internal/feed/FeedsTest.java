package dev.hotloop.guestcontrolplane.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.contracts.guest.InputListener;
import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.guestcontrolplane.internal.FakeServer;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Target;
import dev.hotloop.runtime.internal.queue.PooledDispatcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.node.ObjectNode;

@Timeout(120)
class FeedsTest {
    private static final Target PLANE = Planes.at("root:shop", "guest-kcp");
    private static final Target OTHER = Planes.at("root:other", "guest-kcp");

    private final SharedState state = new SharedState();
    private final List<Feeds> versions = new ArrayList<>();
    private final Feeds feeds = version();
    private final Recorder listener = new Recorder();

    @AfterEach
    void stop() {
        listener.resume.countDown();
        versions.forEach(Feeds::close);
    }

    @Test
    void aListenerGetsThePresentValueAndThenOnlyChanges() throws Exception {
        listener.resume.countDown();
        feeds.publish(PLANE, inputs("uid", "a"));
        feeds.add(1, listener);
        listener.expect("a");

        feeds.publish(PLANE, inputs("uid", "a"));
        feeds.takeOver(workspace -> true);
        feeds.publish(OTHER, inputs("uid", "marker"));
        listener.expect("marker");
    }

    @Test
    void aSlowListenerDelaysOnlyItselfAndEndsOnTheLatestValue() throws Exception {
        Recorder quick = new Recorder();
        quick.resume.countDown();
        feeds.add(1, listener);
        feeds.add(2, quick);
        feeds.publish(PLANE, inputs("uid", "a"));
        listener.expect("a");
        quick.expect("a");

        for (String did : List.of("b", "c")) {
            feeds.publish(PLANE, inputs("uid", did));
            quick.expect(did);
        }
        listener.resume.countDown();
        listener.expect("c");
    }

    @Test
    void callsThatHangInSomeWorkspacesDelayNoOther() throws Exception {
        feeds.add(1, (plane, inputs) -> {
            if (plane.equals(OTHER)) {
                listener.heard.add(inputs.did());
            } else {
                listener.resume.await();
            }
        });
        for (int i = 0; i < 20; i++) {
            feeds.publish(Planes.at("root:stuck-" + i, "guest-kcp"), inputs("uid", "stuck"));
        }

        feeds.publish(OTHER, inputs("uid", "other"));

        listener.expect("other");
    }

    @Test
    void aCallPastANewDeadlineIsInterruptedAndRepeated() throws Exception {
        feeds.add(1, listener);
        feeds.setDeadline(Duration.ofMillis(50));

        feeds.publish(PLANE, inputs("uid", "a"));

        listener.expect("a", "a");
    }

    @Test
    void aListenerThatLeavesLeavesNothingBehind() throws Exception {
        feeds.add(1, listener);
        feeds.publish(PLANE, inputs("uid", "a"));
        listener.expect("a");

        feeds.remove(1);
        feeds.forget(PLANE, "uid");

        await().atMost(Duration.ofSeconds(60)).until(state::isEmpty);
    }

    @Test
    void anIdleListenerHasNoThread() throws Exception {
        BlockingQueue<Thread> threads = new LinkedBlockingQueue<>();
        feeds.add(1, (plane, inputs) -> threads.add(Thread.currentThread()));

        feeds.publish(PLANE, inputs("uid", "a"));

        Thread used = threads.take();
        await().atMost(Duration.ofSeconds(60)).until(() -> !used.isAlive());
    }

    @Test
    void aFailingListenerIsCalledAgainAndStillHearsOfOtherPlanes() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        listener.resume.countDown();
        feeds.add(1, (plane, inputs) -> {
            if (plane.equals(PLANE) && (calls.incrementAndGet() < 3 || listener.heard.isEmpty())) {
                throw new StackOverflowError();
            }
            listener.changed(plane, inputs);
        });
        feeds.publish(PLANE, inputs("uid", "a"));
        feeds.publish(OTHER, inputs("uid", "other"));

        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(listener.heard).containsExactly("other", "a"));
    }

    @Test
    void aDeletionIsToldEvenWhenItsSuccessorIsAllThatWasSeen() throws Exception {
        listener.resume.countDown();
        feeds.add(1, listener);
        feeds.publish(PLANE, inputs("first", "a"));
        listener.expect("a");

        feeds.publish(PLANE, inputs("second", "b"));
        feeds.forget(PLANE, "first");

        listener.expect("gone", "b");
        assertThat(feeds.source(PLANE, new FakeServer().client()).inputs()).contains(inputs("second", "b"));
    }

    @Test
    void theNextVersionWaitsForACallThatThePreviousOneBegan() throws Exception {
        feeds.add(1, listener);
        feeds.publish(PLANE, inputs("uid", "old"));
        listener.expect("old");

        Feeds next = swap();
        next.add(1, (plane, inputs) -> listener.heard.add(inputs.did()));
        next.publish(PLANE, inputs("uid", "new"));
        next.publish(OTHER, inputs("uid", "marker"));

        listener.expect("marker");
        listener.resume.countDown();
        listener.expect("new");
    }

    @Test
    void aDeletionThatWasNotToldYetSurvivesASwapAndLeavesNothingBehind() throws Exception {
        feeds.add(1, listener);
        feeds.publish(PLANE, inputs("uid", "a"));
        listener.expect("a");
        feeds.forget(PLANE, "uid");

        Feeds next = swap();
        next.add(1, listener);
        next.takeOver(workspace -> true);
        listener.resume.countDown();

        listener.expect("gone");
        await().atMost(Duration.ofSeconds(60)).until(state::isEmpty);
    }

    @Test
    void notLoadedIsNotTheSameAsEmptyAndASwapEmptiesNothing() {
        FakeServer server = new FakeServer();
        GuestControlPlane plane = server.plane("guest-kcp", GuestControlPlane.Spec.EMPTY);
        server.vm("web");
        assertThat(feeds.source(PLANE, server.client()).inputs()).isEmpty();
        assertThat(state.isEmpty()).isTrue();

        Inputs loaded = InputReader.read(plane, server.client());
        feeds.publish(PLANE, loaded);

        assertThat(swap().source(PLANE, server.client()).inputs()).contains(loaded);
    }

    @Test
    void oneListenerCannotChangeWhatAnotherSees() {
        OpenBaoServer.Status status = OpenBaoServer.Status.EMPTY.withSync(Json.parse("{\"a\":1}"));
        Inputs shared = new Inputs(
                "uid", GuestControlPlane.Spec.EMPTY, "", "", Optional.of(status), List.of(), List.of(), List.of());

        ((ObjectNode) shared.openBao().orElseThrow().sync()).removeAll();

        assertThat(shared.openBao().orElseThrow().sync().has("a")).isTrue();
    }

    @Test
    void aListenerThatFailsOnTooManyDeletionsHearsOfNoMorePlanesInThatWorkspace() {
        Set<Target> told = ConcurrentHashMap.newKeySet();
        Set<Target> refused = ConcurrentHashMap.newKeySet();
        feeds.add(1, new InputListener() {
            @Override
            public void changed(Target plane, Inputs inputs) {
                told.add(plane);
            }

            @Override
            public void gone(Target plane) {
                refused.add(plane);
                throw new ApiException.Unavailable("broken");
            }
        });
        List<Target> planes = IntStream.rangeClosed(0, Delivery.MOST_DELETIONS)
                .mapToObj(i -> Planes.at("root:shop", "p" + i))
                .toList();
        planes.forEach(plane -> feeds.publish(plane, inputs("uid", "a")));
        await().atMost(Duration.ofSeconds(60)).until(() -> told.size() == planes.size());
        planes.stream().skip(1).forEach(plane -> feeds.forget(plane, "uid"));
        await().atMost(Duration.ofSeconds(60)).until(() -> refused.size() == Delivery.MOST_DELETIONS);

        feeds.publish(PLANE, inputs("uid", "a"));
        feeds.publish(OTHER, inputs("uid", "a"));
        // The calls of one workspace are made in order, so this one comes after the new plane's turn.
        feeds.forget(planes.get(0), "uid");

        await().atMost(Duration.ofSeconds(60)).until(() -> refused.contains(planes.get(0)) && told.contains(OTHER));
        assertThat(told).doesNotContain(PLANE);
    }

    private Feeds swap() {
        feeds.handOver(workspace -> true);
        feeds.close();
        return version();
    }

    private Feeds version() {
        versions.add(new Feeds(state, workspace -> true, PooledDispatcher::new, Duration.ofMinutes(2)));
        return versions.get(versions.size() - 1);
    }

    private static Inputs inputs(String uid, String did) {
        return new Inputs(
                uid, GuestControlPlane.Spec.EMPTY, did, "", Optional.empty(), List.of(), List.of(), List.of());
    }

    /** Stays in its first call until it is resumed. */
    private static final class Recorder implements InputListener {
        final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        final CountDownLatch resume = new CountDownLatch(1);

        @Override
        public void changed(Target plane, Inputs inputs) throws InterruptedException {
            heard.add(inputs.did());
            resume.await();
        }

        @Override
        public void gone(Target plane) {
            heard.add("gone");
        }

        void expect(String... calls) throws InterruptedException {
            for (String call : calls) {
                assertThat(heard.take()).isEqualTo(call);
            }
        }
    }
}
