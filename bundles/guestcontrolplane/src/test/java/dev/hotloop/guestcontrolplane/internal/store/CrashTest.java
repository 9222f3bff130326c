package dev.hotloop.guestcontrolplane.internal.store;

import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.ALL;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.LIMITS;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.PLANE;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.VM;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.event;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.fileOf;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.open;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.pending;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.guest.QueuedEvent;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a hub in a process of its own, and kills it, starves it of disk or competes with it. */
@Timeout(300)
class CrashTest {
    private static final int RANDOM_KILLS = 8;

    /** More than two appends and one acknowledgement have, so that a kill falls on each. */
    private static final int SYNCS = 6;

    @TempDir
    Path dir;

    private final List<Process> children = new ArrayList<>();

    @AfterEach
    void stopChildren() throws InterruptedException {
        for (Process child : children) {
            child.destroyForcibly().waitFor();
        }
    }

    @Test
    void killsDuringAppendsAndAcknowledgementsLoseAndRenumberNothing() throws Exception {
        Random random = new Random(4);
        long stored = 0;
        long acknowledged = 0;
        for (int kill = 0; kill < SYNCS + RANDOM_KILLS; kill++) {
            boolean atSync = kill < SYNCS;
            Process child =
                    start("unlimited", "work", String.valueOf(stored + 1), String.valueOf(atSync ? kill + 1 : 0));
            BufferedReader said = child.inputReader(UTF_8);
            List<String> lines = new ArrayList<>();
            String moment = atSync ? "paused" : kill % 2 == 0 ? "appending" : "acknowledging";
            for (int left = atSync ? 1 : 2 + random.nextInt(10); left > 0; ) {
                String line = said.readLine();
                assertThat(line).as("the child's output after %s", lines).isNotNull();
                lines.add(line);
                left -= line.startsWith(moment) ? 1 : 0;
            }
            LockSupport.parkNanos(random.nextInt(500_000));
            // Unlike the Process, its handle leaves the rest of the output readable.
            child.toHandle().destroyForcibly();
            said.lines().forEach(lines::add);
            child.waitFor();

            try (StateDirectory hub = open(dir)) {
                List<QueuedEvent> events = pending(hub, VM);
                long first = events.get(0).seq();
                long last = events.get(events.size() - 1).seq();
                assertThat(last).isIn(last(lines, "appended", stored), last(lines, "appending", stored));
                assertThat(first - 1)
                        .isIn(last(lines, "acknowledged", acknowledged), last(lines, "acknowledging", acknowledged));
                assertThat(events)
                        .isEqualTo(LongStream.rangeClosed(first, last)
                                .mapToObj(Fixtures::queued)
                                .toList());
                assertThat(hub.append(VM, event(first - 1), ALL)).isFalse();
                assertThat(dir.resolve("guest-events")).isDirectoryNotContaining("glob:**.tmp");
                stored = last;
                acknowledged = first - 1;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 3})
    void aCutAtAnyByteOfTheLastLineCostsOnlyThatLine(int acknowledged) throws IOException {
        try (StateDirectory hub = open(dir)) {
            for (int n = 1; n <= 3; n++) {
                hub.append(VM, event(n), ALL);
                hub.acknowledge(VM, Math.min(n, acknowledged), ALL);
            }
        }
        Path file = fileOf(dir, VM);
        byte[] whole = Files.readAllBytes(file);
        int lastLine = Files.readAllLines(file).get(3).getBytes(UTF_8).length + 1;

        for (int length = whole.length - lastLine; length <= whole.length; length++) {
            Files.write(file, Arrays.copyOf(whole, length));
            boolean lineIsComplete = length >= whole.length - 1;
            try (StateDirectory hub = open(dir)) {
                if (acknowledged < 3) {
                    // The sender of an append that never returned repeats it.
                    assertThat(hub.append(VM, event(3), ALL))
                            .as("cut at %d", length)
                            .isEqualTo(!lineIsComplete);
                }
                hub.append(VM, event(4), ALL);
            }
            try (StateDirectory hub = open(dir)) {
                assertThat(pending(hub, VM))
                        .as("cut at %d", length)
                        .isEqualTo(LongStream.rangeClosed(acknowledged + 1, 4)
                                .mapToObj(Fixtures::queued)
                                .toList());
            }
        }
    }

    /** A limit on file size makes the kernel write part of a line and then fail, as it does on a full disk. */
    @Test
    void aFullDiskGivesAnErrorAndLeavesTheQueueWhole() throws Exception {
        List<String> lines = start("8", "fill").inputReader(UTF_8).lines().toList();
        long accepted = last(lines, "appended", 0);

        assertThat(accepted).as("%s", lines).isGreaterThan(10);
        assertThat(lines).anyMatch(line -> line.startsWith("Storage: Cannot write") && line.contains("free space"));
        assertThat(lines).contains("readable " + accepted);
        assertThat(Files.readString(fileOf(dir, VM))).endsWith("}\n").hasLineCount((int) accepted + 1);
        try (StateDirectory hub = open(dir)) {
            assertThat(hub.append(VM, event(accepted + 1), ALL)).isTrue();
            assertThat(pending(hub, VM))
                    .isEqualTo(LongStream.rangeClosed(1, accepted + 1)
                            .mapToObj(Fixtures::queued)
                            .toList());
        }
    }

    @Test
    void anotherProcessIsRefusedEvenAfterARefusalInThisOne() throws Exception {
        try (StateDirectory hub = open(dir)) {
            assertThatThrownBy(() -> open(dir)).isInstanceOf(HubException.InUse.class);

            assertThat(start("unlimited", "open").inputReader(UTF_8).lines())
                    .anyMatch(line -> line.startsWith("InUse: ") && line.contains("another process"));
        }
    }

    /** @param fileBlocks the largest file that the child may write, as {@code ulimit} takes it */
    private Process start(String fileBlocks, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "ulimit -f \"$0\" && exec \"$@\"",
                fileBlocks,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                dir.toString()));
        command.addAll(List.of(arguments));
        Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
        children.add(child);
        return child;
    }

    private static long last(List<String> lines, String step, long otherwise) {
        return lines.stream()
                .filter(line -> line.startsWith(step + " "))
                .mapToLong(line -> Long.parseLong(line.substring(step.length() + 1)))
                .max()
                .orElse(otherwise);
    }

    /** Announces each step before and after it, so that the parent knows what was promised. */
    static final class Child {
        /** Counts down from the first acknowledgement on. At zero the process waits for its kill. */
        private static int syncsLeft;

        public static void main(String[] arguments) {
            Disk disk = new Disk() {
                @Override
                protected void sync(Path file, FileDescriptor descriptor) throws IOException {
                    pauseIfDue();
                    super.sync(file, descriptor);
                }

                @Override
                protected void syncEntry(Path path) throws IOException {
                    pauseIfDue();
                    super.syncEntry(path);
                }
            };
            try (StateDirectory hub = StateDirectory.open(Path.of(arguments[0]), PLANE, disk, () -> LIMITS)) {
                switch (arguments[1]) {
                    case "work" -> work(hub, Long.parseLong(arguments[2]), Integer.parseInt(arguments[3]));
                    case "fill" -> fill(hub);
                    default -> System.out.println("opened");
                }
            } catch (HubException e) {
                System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
            }
        }

        private static void pauseIfDue() throws IOException {
            if (--syncsLeft == 0) {
                System.out.println("paused");
                System.in.readAllBytes();
            }
        }

        private static void work(StateDirectory hub, long first, int pauseAtSync) {
            for (long n = first; !System.out.checkError(); n++) {
                append(hub, n);
                if (n % 2 == 0) {
                    System.out.println("acknowledging " + (n - 1));
                    hub.acknowledge(VM, n - 1, ALL);
                    System.out.println("acknowledged " + (n - 1));
                    syncsLeft = n - first < 2 ? pauseAtSync : syncsLeft;
                }
            }
        }

        private static void fill(StateDirectory hub) {
            try {
                LongStream.iterate(1, n -> n + 1).forEach(n -> append(hub, n));
            } finally {
                System.out.println("readable " + pending(hub, VM).size());
            }
        }

        private static void append(StateDirectory hub, long n) {
            System.out.println("appending " + n);
            hub.append(VM, event(n), ALL);
            System.out.println("appended " + n);
        }
    }
}
