package dev.hotloop.suite.admission;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.admin.Observer;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A real API server calls two hosts through one address. {@code -Dswaps=100} makes the run longer. */
@Tag("full")
class AdmissionTest {
    private static final int SWAPS = Integer.getInteger("swaps", 2);
    private static final List<String> LABELS = List.of("one", "two");

    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.withoutHost().features("base").webhooks().exports("parcels");

    @Test
    void noWriteIsRefusedOrAdmittedWronglyDuringSwapsAndAFailover(@TempDir Path folder) throws Exception {
        PorterJar porter = new PorterJar(folder);
        List<Path> jars = List.of(porter.withController("one"), porter.withController("two"));
        hotloop.install(PorterJar.generate(folder.resolve("kind"), "Parcel"));
        List<Workspace> workspaces = hotloop.workspaces(2);
        Workspace open = workspaces.get(0);
        Workspace closed = workspaces.get(1);
        open.create(new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName("permit")
                .endMetadata()
                .build());
        Parcel olderThanTheRule = closed.create(Parcel.of("old", Porter.HEAVY));
        List<Host> hosts = new ArrayList<>(List.of(hotloop.startHost(), hotloop.startHost()));
        deploy(hosts, jars.get(0));
        hotloop.registerWebhooks(jars.get(0));
        // kcp applies a claim a moment after the binding.
        eventually(() -> assertThatThrownBy(() -> closed.create(Parcel.of(hotloop.unique("early"), Porter.HEAVY)))
                .hasMessageContaining("finds no permit"));
        eventually(() -> open.create(Parcel.of(hotloop.unique("early"), Porter.HEAVY)));

        try (Tenant permitted = new Tenant(open, closed, true);
                Tenant refused = new Tenant(closed, open, false)) {
            awaitReviewsOn(hosts);
            for (int swap = 1; swap <= SWAPS; swap++) {
                deploy(hosts, jars.get(swap % 2));
                assertThat(open.create(Parcel.of("after-" + swap, 1)).spec().stamp())
                        .isEqualTo(LABELS.get(swap % 2));
                if (swap == SWAPS / 2) {
                    failOver(hosts, open);
                }
                permitted.awaitRound();
                refused.awaitRound();
            }
        }

        closed.await(
                olderThanTheRule,
                live -> assertThat(live.metadata().finalizers()).hasSize(1));
        for (Workspace workspace : workspaces) {
            workspace.list(Parcel.class).forEach(workspace::delete);
            workspace.awaitList(Parcel.class, left -> assertThat(left).isEmpty());
        }
    }

    private static void deploy(List<Host> hosts, Path jar) {
        hosts.forEach(host -> new Operator(host.home()).runs("deploy", jar));
    }

    /** Stops the active host, and starts it again once the other has taken over. */
    private static void failOver(List<Host> hosts, Workspace workspace) throws InterruptedException {
        eventually(() -> assertThat(hosts).extracting(AdmissionTest::role).containsOnlyOnce("active"));
        Host active = hosts.remove(role(hosts.get(0)).equals("active") ? 0 : 1);
        active.close();
        workspace.await(
                workspace.create(Parcel.of("failed-over", 2)),
                parcel -> assertThat(parcel.status()).isEqualTo(new Parcel.Status(2)));
        hosts.add(hotloop.startHost(active.home()));
        awaitReviewsOn(hosts);
    }

    private static String role(Host host) {
        return host.admin().host().role();
    }

    private static void awaitReviewsOn(List<Host> hosts) throws InterruptedException {
        for (Host host : hosts) {
            CountDownLatch reviewed = new CountDownLatch(1);
            try (var listening = host.register(Observer.class, new Observer() {
                @Override
                public void reviewed(String webhook, int status, Duration took) {
                    reviewed.countDown();
                }
            })) {
                assertThat(reviewed.await(2, TimeUnit.MINUTES)).isTrue();
            }
        }
    }

    /** Writes without pause or retry until it is closed, and passes its objects off as the other workspace's. */
    private static final class Tenant implements AutoCloseable {
        private final Workspace workspace;
        private final String otherCluster;
        private final boolean hasPermit;
        private final AtomicInteger rounds = new AtomicInteger();
        private final CompletableFuture<Void> writing;
        private volatile boolean stopped;

        Tenant(Workspace workspace, Workspace other, boolean hasPermit) {
            this.workspace = workspace;
            this.otherCluster = other.cluster();
            this.hasPermit = hasPermit;
            this.writing = CompletableFuture.runAsync(this::write, job -> new Thread(job, "hotloop-tenant").start());
        }

        void awaitRound() {
            int before = rounds.get();
            eventually(
                    () -> assertThat(writing.isDone() || rounds.get() > before).isTrue());
            writing.getNow(null);
        }

        private void write() {
            while (!stopped) {
                Parcel light = workspace.create(Parcel.of("light-" + rounds, 1));
                assertThat(light.spec().stamp()).isIn(LABELS);
                heavy(() -> workspace.patch(
                        light,
                        "{\"metadata\": {\"annotations\": {\"kcp.io/cluster\": \"%s\"}}, \"spec\": {\"weight\": %d}}"
                                .formatted(otherCluster, Porter.HEAVY)));
                Parcel forged = new Parcel(
                        Parcel.of("heavy-" + rounds, 0).metadata().withAnnotation("kcp.io/cluster", otherCluster),
                        new Parcel.Spec(Porter.HEAVY, null),
                        null);
                heavy(() -> workspace.create(forged));
                workspace.delete(light);
                assertThat(workspace.delete(forged)).isEqualTo(hasPermit);
                rounds.incrementAndGet();
            }
        }

        private void heavy(Supplier<Parcel> write) {
            if (hasPermit) {
                assertThat(write.get().spec().weight()).isEqualTo(Porter.HEAVY);
            } else {
                assertThatThrownBy(write::get).hasMessageContaining("finds no permit in " + workspace);
            }
        }

        @Override
        public void close() {
            stopped = true;
            writing.join();
            System.out.println(workspace + " made " + rounds + " rounds of three reviewed writes");
        }
    }
}
