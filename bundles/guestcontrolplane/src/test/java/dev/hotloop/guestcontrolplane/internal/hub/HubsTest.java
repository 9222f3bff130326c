package dev.hotloop.guestcontrolplane.internal.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.guest.EventPublisher;
import dev.hotloop.contracts.guest.EventStream;
import dev.hotloop.contracts.guest.GuestEvent;
import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.contracts.guest.RequesterEvent;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.guestcontrolplane.internal.FakeServer;
import dev.hotloop.guestcontrolplane.internal.store.Limits;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class HubsTest {
    private static final Target PLANE = Planes.at("root:shop", "guest-kcp");

    @TempDir
    Path dir;

    private final FakeServer server = new FakeServer();
    private final GuestControlPlane plane = server.plane("guest-kcp", GuestControlPlane.Spec.EMPTY);
    private final VmId vm = server.vm("web");
    private SharedState state = new SharedState();
    private final Publishers publishers = new Publishers();
    private final List<Hubs> versions = new ArrayList<>();
    private String sharedVolume = "";
    private final List<Target> queued = new ArrayList<>();
    private String home = "local";
    private boolean severalHosts;
    private Hubs serving;

    @BeforeEach
    void start() {
        swap();
    }

    @AfterEach
    void stop() {
        versions.forEach(version -> version.handOver(workspace -> true));
    }

    @Test
    void aHubIsOfNoUseUntilItIsOpened() {
        hub().retain(List.of());

        assertThatThrownBy(() -> hub().append(vm, event(1))).isInstanceOf(HubException.NotOpen.class);
        assertThatThrownBy(() -> hub().subscribe(vm)).isInstanceOf(HubException.NotOpen.class);
        assertThatThrownBy(() -> hub().open(Path.of(""))).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void streamsAreIndependentAndACursorAcknowledgesForAll() throws Exception {
        hub().open();
        List.of(1, 2, 3).forEach(n -> hub().append(vm, event(n)));
        EventStream one = hub().subscribe(vm);
        assertThat(one.next().seq()).isEqualTo(1);
        assertThat(hub().subscribe(vm).next().seq()).isEqualTo(1);

        assertThat(hub().subscribe(vm, 2).next().seq()).isEqualTo(3);

        assertThat(one.next().seq()).isEqualTo(3);
        assertThat(one.next(Duration.ZERO)).isEmpty();
        assertThatThrownBy(() -> hub().subscribe(vm, 4)).isInstanceOf(HubException.FutureCursor.class);
    }

    @Test
    void aClosedStreamEndsItsWaitAndStillGivesWhatIsQueued() throws Exception {
        hub().open();
        EventStream stream = hub().subscribe(vm);
        Future<?> reader = blockedOn(stream);

        stream.close();

        assertThatThrownBy(reader::get).hasCauseInstanceOf(HubException.Gone.class);
        hub().append(vm, event(1));
        assertThat(stream.next().event()).isEqualTo(event(1));
    }

    @Test
    void openingTheSameDirectoryChangesNothingAndAnotherEndsTheStreams() throws Exception {
        hub().open(dir.resolve("one"));
        EventStream stream = hub().subscribe(vm);
        hub().open(Files.createSymbolicLink(dir.resolve("link"), dir.resolve("one")));
        hub().append(vm, event(1));
        assertThat(stream.next().seq()).isEqualTo(1);
        Future<?> reader = blockedOn(stream);

        hub().open(dir.resolve("two"));

        assertThatThrownBy(reader::get).hasCauseInstanceOf(HubException.Gone.class);
        assertThat(hub().subscribe(vm).next(Duration.ZERO)).isEmpty();
    }

    @Test
    void aFailedOpenLeavesTheHubWhereItWas() throws IOException {
        hub().open(dir.resolve("one"));
        Path file = Files.createFile(dir.resolve("file"));

        assertThatThrownBy(() -> hub().open(file)).isInstanceOf(HubException.Storage.class);
        assertThat(hub().stateDir()).isEqualTo(dir.resolve("one"));
    }

    @Test
    void aCallThatOutlastedTheDrainCannotTakeTheDirectoryBack() {
        hub().open();
        PlaneHub late = hub();
        swap();

        assertThatThrownBy(() -> late.append(vm, event(1))).isInstanceOf(ApiException.Unavailable.class);
        assertThat(hub().append(vm, event(1))).isTrue();
    }

    @Test
    void aDeletedPlaneLeavesNoOpenHubAndAnAbsentOneGetsNone() throws Exception {
        hub().open();
        hub().append(vm, event(1));
        serving.forget(PLANE, "a predecessor");
        assertThat(hub().append(vm, event(2))).isTrue();

        serving.forget(PLANE, plane.metadata().uid());

        assertThatThrownBy(() -> hub().append(vm, event(3))).isInstanceOf(HubException.NotOpen.class);
        assertThatThrownBy(() -> hubOf(Planes.at("root:shop", "absent")).open())
                .isInstanceOf(ApiException.NotFound.class);
        assertThat(state.isEmpty()).isTrue();
        hub().open();
        assertThat(hub().subscribe(vm).next().event()).isEqualTo(event(1));
    }

    @Test
    void theNextVersionTakesAHubAndItsQueuesBackWithoutTheServer() throws Exception {
        hub().open();
        hub().subscribe(vm);
        swap();
        server.unbind(Exports.APPLICATIONS);
        server.unbind(Exports.COMPUTE_VMS);

        hub().open();

        assertThat(hub().append(vm, event(1))).isTrue();
        assertThat(hub().subscribe(vm).next().event()).isEqualTo(event(1));
    }

    @Test
    void queuesAreKeptWhileTheVmApiIsAway() throws Exception {
        hub().open();
        hub().append(vm, event(1));
        server.unbind(Exports.COMPUTE_VMS);

        hub().retain(List.of());

        assertThat(hub().subscribe(vm).next().event()).isEqualTo(event(1));
    }

    @Test
    void theNewestPublisherThatServesThePlaneIsUsed() {
        List<String> heard = new ArrayList<>();
        GuestEvent event = new GuestEvent(vm, "collection", "", "", "{}");
        assertThatThrownBy(() -> hub().publish(event)).isInstanceOf(HubException.NoPublisher.class);
        publishers.put(1, 0, (target, sent) -> heard.add("old"));
        publishers.put(2, 0, (target, sent) -> heard.add("new"));
        publishers.put(3, -1, (target, sent) -> heard.add("low"));
        publishers.put(4, 0, new EventPublisher() {
            @Override
            public void publish(Target target, GuestEvent sent) {
                heard.add("elsewhere");
            }

            @Override
            public boolean serves(Target target) {
                return !target.equals(PLANE);
            }
        });

        hub().publish(event);
        publishers.remove(2);
        hub().publish(event);

        assertThat(heard).containsExactly("new", "old");
    }

    @Test
    void severalHostsNeedASharedVolume() throws IOException {
        severalHosts = true;
        assertSplit(() -> hub().open(), "name it as sharedVolume in etc/hotloop.guestcontrolplane.cfg");

        sharedVolume = dir.resolve("shared").toString();
        assertSplit(() -> hub().open(), "Mount it");

        Files.createDirectory(dir.resolve("shared"));
        assertSplit(() -> hub().open(dir.resolve("shared/../private")), "below the shared volume");
        hub().open();
        assertThat(hub().stateDir()).isEqualTo(dir.resolve("shared/root_shop/guest-kcp"));
    }

    @Test
    void aHostThatSeesAnotherVolumeAtTheSamePathIsRefused() throws Exception {
        severalHosts = true;
        Path shared = Files.createDirectory(dir.resolve("shared"));
        sharedVolume = shared.toString();
        hub().open();
        hub().append(vm, event(1));
        state = new SharedState();
        swap();
        Files.move(shared, dir.resolve("real"));
        Files.createDirectory(shared);

        assertSplit(() -> hub().open(), "Mount the volume that holds them");

        Files.move(shared, dir.resolve("wrong"));
        Files.move(dir.resolve("real"), shared);
        hub().open();
        assertThat(hub().subscribe(vm).next().event()).isEqualTo(event(1));
    }

    @Test
    void namingASharedVolumeDoesNotLeaveQueuesBehind() throws IOException {
        hub().open();
        sharedVolume = Files.createDirectory(dir.resolve("shared")).toString();

        assertSplit(() -> hub().open(), "move that directory");
    }

    @Test
    void goingBackToOneHostDoesNotLeaveQueuesBehindEither() throws IOException {
        severalHosts = true;
        sharedVolume = Files.createDirectory(dir.resolve("shared")).toString();
        hub().open();
        severalHosts = false;
        sharedVolume = "";

        assertSplit(() -> hub().open(), "Mount the volume that holds them");
    }

    @Test
    void aHostWithAnotherHomeIsHeldWhileEventsWaitUntilTheyAreGivenUp() throws Exception {
        hub().open();
        hub().append(vm, event(1));
        reconcileIfQueued();

        restartIn("other");
        assertSplit(() -> hub().open(), "give them up by removing");
        assertThat(reconcileIfQueued().orElseThrow()).contains("give them up");

        restartIn("local");
        hub().open();
        assertThat(hub().subscribe(vm).next().event()).isEqualTo(event(1));

        restartIn("other");
        server.put(plane);
        hub().open();
        assertThat(hub().subscribe(vm).next(Duration.ZERO)).isEmpty();
    }

    @Test
    void aHostWithAnotherHomeStartsOnceEveryEventIsAcknowledged() {
        hub().open();
        List.of(1, 2).forEach(n -> hub().append(vm, event(n)));
        hub().acknowledge(vm, 1);
        reconcileIfQueued();
        assertThat(Placement.recorded(stored())).isPresent();

        hub().acknowledge(vm, 2);
        reconcileIfQueued();

        assertThat(stored()).isEqualTo(plane);
        restartIn("other");
        hub().open();
    }

    @Test
    void openingAHomeThatHasEventsAlreadyDoesNotWriteThePlane() {
        hub().open();
        hub().append(vm, event(1));

        restartIn("local");
        hub().open();
        hub().retain(List.of(vm));
        reconcileIfQueued();

        assertThat(stored()).isEqualTo(plane);
    }

    @Test
    void anOpenHubMayStillMoveWhileEventsWait() {
        hub().open(dir.resolve("one"));
        hub().append(vm, event(1));
        reconcileIfQueued();

        hub().open(dir.resolve("two"));

        assertThat(Placement.recorded(stored())).isEmpty();
    }

    private void restartIn(String newHome) {
        home = newHome;
        state = new SharedState();
        queued.clear();
        swap();
    }

    private Optional<String> reconcileIfQueued() {
        return queued.removeIf(PLANE::equals) ? serving.review(PLANE, stored(), server.client()) : Optional.empty();
    }

    private GuestControlPlane stored() {
        return server.client().get(GuestControlPlane.class, PLANE.name()).orElseThrow();
    }

    private static void assertSplit(Runnable call, String remedy) {
        assertThatThrownBy(call::run).isInstanceOf(HubException.Split.class).hasMessageContaining(remedy);
    }

    private void swap() {
        if (serving != null) {
            serving.handOver(workspace -> true);
        }
        int version = versions.size();
        serving = new Hubs(
                state,
                workspace -> version == versions.size() - 1,
                new Placement(dir.resolve(home), () -> sharedVolume, () -> severalHosts),
                () -> new Limits(Limits.QUEUE_EVENTS, Limits.HISTORY_EVENTS, Limits.RECORD_BYTES),
                queued::add);
        versions.add(serving);
    }

    private PlaneHub hub() {
        return hubOf(PLANE);
    }

    private PlaneHub hubOf(Target target) {
        return new PlaneHub(serving.call(target, server.client()), publishers);
    }

    private static Future<?> blockedOn(EventStream stream) {
        FutureTask<?> read = new FutureTask<>(stream::next);
        Thread reader = new Thread(read);
        reader.start();
        Awaitility.await().atMost(Duration.ofSeconds(60)).until(() -> reader.getState() == Thread.State.TIMED_WAITING);
        return read;
    }

    private static RequesterEvent event(int n) {
        return new RequesterEvent("at://requester/" + n, "cid", "{}");
    }
}
