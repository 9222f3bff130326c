package dev.hotloop.guestcontrolplane.internal.store;

import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.ALL;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.LIMITS;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.PLANE;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.VM;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.event;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.fileOf;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.open;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.pending;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.queued;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.vm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.contracts.guest.QueuedEvent;
import dev.hotloop.contracts.guest.RequesterEvent;
import dev.hotloop.contracts.guest.VmId;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class QueueTest {
    @TempDir
    Path dir;

    private StateDirectory hub;

    @BeforeEach
    void openHub() {
        hub = open(dir);
    }

    @AfterEach
    void closeHub() {
        hub.close();
    }

    @Test
    void numbersAndRepeatsAreRememberedAcrossARestart() {
        append(1, 3);
        hub.acknowledge(VM, 2, ALL);
        reopen(new Disk(), LIMITS);

        assertThat(hub.append(VM, event(1), ALL)).isFalse();
        assertThat(hub.append(VM, event(3), ALL)).isFalse();
        assertThat(hub.append(VM, event(4), ALL)).isTrue();
        assertThat(pending(hub, VM)).containsExactly(queued(3), queued(4));
    }

    @Test
    void anotherCidMakesAnotherEvent() {
        append(1, 1);
        assertThat(hub.append(VM, new RequesterEvent(event(1).uri(), "other", "{}"), ALL))
                .isTrue();
    }

    @Test
    void aFullQueueStillKnowsRepeatsAndAcknowledgingMakesRoom() {
        append(1, 256);

        assertThatThrownBy(() -> hub.append(VM, event(257), ALL)).isInstanceOf(HubException.Full.class);
        assertThat(hub.append(VM, event(256), ALL)).isFalse();
        hub.acknowledge(VM, 1, ALL);
        assertThat(hub.append(VM, event(257), ALL)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void historyIsBoundedAndNumbersGoOn(int history) throws IOException {
        reopen(new Fixtures.UnsyncedDisk(), new Limits(256, history, 1000));
        append(1, 40);
        hub.acknowledge(VM, 40, ALL);
        reopen(new Disk(), LIMITS);

        assertThat(Files.readAllLines(fileOf(dir, VM))).hasSize(1 + history);
        append(41, 41);
        assertThat(pending(hub, VM)).containsExactly(queued(41));
    }

    @Test
    void aCursorBeyondTheLastEventAcknowledgesNothing() {
        append(1, 2);

        assertThatThrownBy(() -> hub.acknowledge(VM, 3, ALL)).isInstanceOf(HubException.FutureCursor.class);
        assertThatThrownBy(() -> hub.acknowledge(VM, -1, ALL)).isInstanceOf(IllegalArgumentException.class);
        assertThat(pending(hub, VM)).hasSize(2);
    }

    @Test
    void anEventIsSyncedBeforeAnyReaderHearsOfIt() {
        List<String> steps = new ArrayList<>();
        reopen(
                new Disk() {
                    @Override
                    protected void sync(Path file, FileDescriptor descriptor) {
                        steps.add("file");
                    }

                    @Override
                    protected void syncEntry(Path path) {
                        steps.add("directory");
                    }
                },
                LIMITS);
        for (int n = 1; n <= 2; n++) {
            hub.poll(VM, n - 1, ALL).thenRun(() -> steps.add("reader"));
            append(n, n);
        }

        assertThat(steps).containsExactly("file", "directory", "file", "reader", "file", "reader");
    }

    @Test
    void aSlowSyncHoldsUpOnlyItsOwnQueue() {
        Semaphore syncing = new Semaphore(0);
        Semaphore resume = new Semaphore(0);
        reopen(
                new Disk() {
                    @Override
                    protected void sync(Path file, FileDescriptor descriptor) {
                        if (file.getFileName().toString().startsWith("slow")) {
                            syncing.release();
                            resume.acquireUninterruptibly();
                        }
                    }
                },
                LIMITS);
        CompletableFuture<Boolean> slow = CompletableFuture.supplyAsync(() -> hub.append(vm("slow"), event(1), ALL));
        syncing.acquireUninterruptibly();

        assertThat(CompletableFuture.supplyAsync(() -> hub.append(VM, event(1), ALL), work -> new Thread(work).start())
                        .orTimeout(60, TimeUnit.SECONDS)
                        .whenComplete((done, failure) -> resume.release())
                        .join())
                .isTrue();
        assertThat(slow.join()).isTrue();
    }

    @Test
    void appendsFromManyThreadsGetOneNumberEach() throws InterruptedException {
        List<Thread> threads = IntStream.range(0, 4)
                .mapToObj(t -> new Thread(() ->
                        IntStream.rangeClosed(1, 100).forEach(n -> hub.append(VM, event(n + 50L * t), ALL))))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        reopen(new Disk(), LIMITS);

        List<QueuedEvent> events = pending(hub, VM);
        assertThat(events)
                .extracting(QueuedEvent::seq)
                .isEqualTo(LongStream.rangeClosed(1, 250).boxed().toList());
        assertThat(events).extracting(QueuedEvent::event).doesNotHaveDuplicates();
    }

    @Test
    void aFailedWriteLeavesMemoryAndDiskAsTheyWere() throws IOException {
        AtomicBoolean broken = new AtomicBoolean();
        reopen(
                new Disk() {
                    @Override
                    protected void sync(Path file, FileDescriptor descriptor) throws IOException {
                        if (broken.getAndSet(false)) {
                            throw new IOException("No space left on device");
                        }
                    }
                },
                LIMITS);
        append(1, 2);
        byte[] before = Files.readAllBytes(fileOf(dir, VM));

        for (Runnable write : List.<Runnable>of(() -> hub.acknowledge(VM, 1, ALL), () -> append(3, 3))) {
            broken.set(true);
            assertThatThrownBy(write::run)
                    .isInstanceOf(HubException.Storage.class)
                    .hasMessageContaining("No space left");
            assertThat(fileOf(dir, VM)).hasBinaryContent(before);
            assertThat(pending(hub, VM)).containsExactly(queued(1), queued(2));
        }
        append(3, 3);
        assertThat(pending(hub, VM)).containsExactly(queued(1), queued(2), queued(3));
    }

    @Test
    void anInterruptedCallerStillStoresItsEvent() {
        reopen(new Disk(), LIMITS);
        Thread.currentThread().interrupt();
        append(1, 2);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(pending(hub, VM)).hasSize(2);
    }

    @Test
    void aSuccessorStartsAfreshAndItsPredecessorCannotTouchIt() {
        append(1, 2);
        CompletableFuture<?> reader = hub.poll(VM, 2, ALL);
        VmId successor = new VmId(VM.name(), "second");
        VmLookup now = name -> Optional.of("second");

        assertThat(hub.append(successor, event(9), now)).isTrue();
        assertThat(reader).isDone();
        reopen(new Disk(), LIMITS);

        assertThatThrownBy(() -> hub.append(VM, event(3), now)).isInstanceOf(HubException.Gone.class);
        assertThatThrownBy(() -> hub.poll(VM, 0, now)).isInstanceOf(HubException.Gone.class);
        assertThat(pending(hub, successor)).containsExactly(new QueuedEvent(1, event(9)));
    }

    @Test
    void aStaleOrEmptyListDropsNoQueueOfALiveVm() {
        append(1, 1);
        hub.retain(List.of(), ALL);
        hub.retain(List.of(new VmId(VM.name(), "predecessor")), ALL);

        assertThat(pending(hub, VM)).containsExactly(queued(1));
    }

    @Test
    void theQueueOfAVmThatNoListEverNamedIsDroppedToo() {
        VmLookup none = name -> Optional.empty();
        hub.retain(List.of(), none);
        append(1, 1);
        CompletableFuture<?> reader = hub.poll(VM, 1, ALL);

        hub.retain(List.of(), none);

        assertThat(fileOf(dir, VM)).doesNotExist();
        assertThat(reader).isDone();
        assertThatThrownBy(() -> hub.poll(VM, 1, none)).isInstanceOf(HubException.Gone.class);
    }

    @Test
    void aKnownQueueNeedsNoServer() {
        append(1, 1);
        reopen(new Disk(), LIMITS);
        VmLookup down = name -> {
            throw new IllegalStateException("The server was asked");
        };

        hub.retain(List.of(VM), down);
        assertThat(hub.append(VM, event(2), down)).isTrue();
        hub.acknowledge(VM, 1, down);
        hub.retain(List.of(VM), down);
    }

    @ParameterizedTest
    @ValueSource(ints = {248, 249, 253})
    void theLongestNamesHaveQueues(int length) throws IOException {
        VmId vm = vm("a".repeat(length));
        hub.append(vm, event(1), ALL);
        reopen(new Disk(), LIMITS);
        assertThat(pending(hub, vm)).containsExactly(queued(1));

        reopen(new Disk(), LIMITS);
        hub.retain(List.of(), name -> Optional.empty());
        assertThat(dir.resolve("guest-events")).isDirectoryNotContaining("glob:**.ndjson");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "..", "../web", "a/b", "Web", "-web", "web.", "w_b", "wéb", "a\nb"})
    void aBadNameIsRefused(String name) {
        assertThatThrownBy(() -> new VmId(name, "uid"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("cannot name a ComputeVM");
    }

    @Test
    void aDirectoryHasOneOwnerAtATime() {
        assertThatThrownBy(() -> open(dir))
                .isInstanceOf(HubException.InUse.class)
                .hasMessageContaining("another hub");

        StateDirectory first = hub;
        CompletableFuture<?> reader = first.poll(VM, 0, ALL);
        reopen(new Disk(), LIMITS);
        assertThat(reader).isDone();
        assertThatThrownBy(() -> first.append(VM, event(1), ALL)).isInstanceOf(HubException.NotOpen.class);
    }

    @Test
    void aClosedDirectoryStillBelongsToItsPlane() {
        hub.close();

        assertThatThrownBy(
                        () -> StateDirectory.open(dir, Planes.at("root:other", "guest-kcp"), new Disk(), () -> LIMITS))
                .isInstanceOf(HubException.InUse.class)
                .hasMessageContaining("belongs to the plane guest-kcp in root:shop");
        hub = open(dir);
    }

    private void append(int from, int to) {
        IntStream.rangeClosed(from, to)
                .forEach(n -> assertThat(hub.append(VM, event(n), ALL)).isTrue());
    }

    private void reopen(Disk disk, Limits limits) {
        hub.close();
        hub = StateDirectory.open(dir, PLANE, disk, () -> limits);
    }
}
