package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class StandbyDeployTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().features("base").exports("notes");

    @Test
    void aStandbyTriesAVersionInRealWavesAndFollowsARollback(@TempDir Path jars) throws Exception {
        hotloop.install(StamperJar.manifests(jars));
        List<Workspace> tenants = hotloop.workspaces(2);
        Host first = hotloop.startHost();
        Operator active = new Operator(first.home());
        Operator standby = new Operator(hotloop.startHost().home());
        Path good = StamperJar.labelled("good").writeTo(jars);
        active.runs("deploy", good);
        standby.runs("deploy", good);
        assertServedBy(tenants, 1, "good");

        // Whichever of the two stands by at that moment.
        Path bad = StamperJar.labelled("bad").fault("reconcile-throws").writeTo(jars);
        for (Operator host : List.of(standby, active)) {
            assertThat(host.isRefused("deploy", bad)).contains("in wave 1 of 2, with 1 of 2 workspaces");
        }
        assertServedBy(tenants, 2, "good");

        Path late = StamperJar.labelled("late").fault("fails-new").writeTo(jars);
        active.runs("deploy", late);
        standby.runs("deploy", late);
        eventually(() -> {
            tenants.get(0).create(Note.of(hotloop.unique("new"), 1));
            Thread.sleep(500);
            assertThat(List.of(active, standby))
                    .allMatch(host -> host.controller("stamper")
                            .path("version")
                            .asString()
                            .contains("good"));
        });
        first.close();

        assertServedBy(tenants, 3, "good");
    }

    @Test
    void aStandbyThatHasNotHeardOfADeployYetDoesNotUndoIt(@TempDir Path jars) throws Exception {
        hotloop.install(StamperJar.manifests(jars));
        List<Workspace> tenants = hotloop.workspaces(2);
        FaultProxy proxy = hotloop.proxy();
        List<Operator> hosts = List.of(
                new Operator(hotloop.startHost().home()),
                new Operator(hotloop.startHost(proxy).home()));
        Path good = StamperJar.labelled("good").writeTo(jars);
        hosts.forEach(host -> host.runs("deploy", good));
        assertServedBy(tenants, 1, "good");

        Path better = StamperJar.labelled("better").writeTo(jars);
        try (var slow = proxy.inject(call -> call.concerns("configmaps"), new Fault.Delay(Duration.ofSeconds(2)))) {
            hosts.forEach(host -> host.runs("deploy", better));
        }

        assertServedBy(tenants, 2, "better");
        assertThat(hosts).allSatisfy(host -> assertThat(host.runs("history")).doesNotContain("back from"));
    }

    private static void assertServedBy(List<Workspace> tenants, int number, String label) {
        for (Workspace tenant : tenants) {
            tenant.await(
                    tenant.apply(Note.of("note", number)),
                    note -> assertThat(note.status()).isEqualTo(new Note.Status(number, label)));
        }
    }
}
