package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Registration;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The active host is a process of its own, which is killed or paused. */
@Tag("full")
class FailoverTest {
    private static final int LEASE_SECONDS = 10;
    private static final Path JAR = Gadgets.jar();

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("faults");

    private Tenant tenant;
    private FaultProxy ofActive;
    private Process active;
    private Host standby;

    @BeforeAll
    static void install() {
        hotloop.install(JAR);
    }

    @BeforeEach
    void startBoth(@TempDir Path home) throws IOException {
        tenant = new Tenant(hotloop.workspace());
        ofActive = hotloop.proxy();
        active = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        HostProcess.class.getName(),
                        home.toString(),
                        ofActive.kubeconfig().toString(),
                        hotloop.provider().path(),
                        String.valueOf(LEASE_SECONDS),
                        JAR.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        Path.of("target", "failover-host.log").toFile()))
                .start();
        changeAndAwait("before");
        standby = hotloop.startHost(hotloop.proxy(), Map.of("leaseSeconds", LEASE_SECONDS));
        Gadgets.install(standby, JAR);
        standby.awaitReady();
        assertThat(role()).isEqualTo("standby");
    }

    @AfterEach
    void leaveNothing() throws InterruptedException {
        active.destroyForcibly().waitFor();
        if (standby != null) {
            standby.close();
        }
    }

    @Test
    void theStandbyTakesOverWithinTheLeaseAndTwoSecondsOfAKill() throws InterruptedException {
        active.destroyForcibly().waitFor();
        long killed = System.nanoTime();
        tenant.change("g", "after", false);

        await().until(() -> role().equals("active"));
        Duration took = Duration.ofNanos(System.nanoTime() - killed);

        System.out.println(
                "take-over after a kill, with a lease of " + LEASE_SECONDS + " s: " + took.toMillis() + " ms");
        assertThat(took).isLessThan(Duration.ofSeconds(LEASE_SECONDS + 2));
        await().until(tenant::findings, List::isEmpty);
    }

    @Test
    void aHostThatWasPausedInAReconcilePastItsLeaseStartsNoWriteWhenItWakes() throws Exception {
        // A run's first write is held. Its answer, and so the second write, can come only after the pause.
        Registration holding = ofActive.inject(HostsTest::isTenantWrite, new Fault.Stall());
        tenant.change("g", "interrupted", false);
        await().until(() -> ofActive.open().stream().anyMatch(HostsTest::isTenantWrite));
        signal("STOP");
        holding.close();
        await().until(() -> role().equals("active"));
        changeAndAwait("during the pause");
        List<Call> awake = new CopyOnWriteArrayList<>();
        ofActive.observe(awake::add);

        signal("CONT");

        // It makes a new Lease only once its old work has ended.
        await().until(() -> awake.stream().anyMatch(call -> call.method().equals("POST") && call.concerns("leases")));
        changeAndAwait("after the pause");
        assertThat(awake).noneMatch(HostsTest::isTenantWrite);
        assertThat(role()).isEqualTo("active");
    }

    private String role() {
        return standby.manager().host().role();
    }

    private void changeAndAwait(String text) {
        tenant.change("g", text, false);
        await().until(tenant::findings, List::isEmpty);
    }

    private void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + active.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
