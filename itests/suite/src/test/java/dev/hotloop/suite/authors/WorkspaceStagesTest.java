package dev.hotloop.suite.authors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.suite.authors.teams.TeamSetup;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Workspace initializers and terminators. */
@Tag("slow")
class WorkspaceStagesTest {
    private static final String TENANCY = "/apis/tenancy.kcp.io/v1alpha1";
    private static final Kind<Untyped> WORKSPACES =
            new Kind<>("tenancy.kcp.io", "v1alpha1", "Workspace", "workspaces", false, "", Untyped.class);
    private static final String NEEDS_KCP =
            "WorkspaceStagesTest is SKIPPED: initializers and terminators need real kcp,"
                    + " and this server has no WorkspaceTypes. Run it with HOTLOOP_BACKEND=kcp.";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().features("base").exports();

    private static Path jar;

    @BeforeAll
    static void install(@TempDir Path folder) throws Exception {
        if (!hotloop.at("root")
                .request("GET", TENANCY, null)
                .findValuesAsString("name")
                .contains("workspacetypes")) {
            System.err.println(NEEDS_KCP);
            return;
        }
        jar = GadgetJars.build(folder, "test.teams", TeamSetup.class);
        hotloop.install(jar);
        hotloop.provider().applyYaml("""
                apiVersion: tenancy.kcp.io/v1alpha1
                kind: WorkspaceType
                metadata: {name: team}
                spec:
                  initializer: true
                  extend: {with: [{name: universal, path: root}]}
                  initializerPermissions:
                  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, create, patch]}
                ---
                apiVersion: tenancy.kcp.io/v1alpha1
                kind: WorkspaceType
                metadata: {name: gated}
                spec:
                  initializer: true
                  terminator: true
                  extend: {with: [{name: team, path: "%s"}]}
                """.formatted(hotloop.provider().path()));
    }

    @BeforeEach
    void requireKcp() {
        if (jar == null) {
            abort(NEEDS_KCP);
        }
    }

    @Test
    void aJarPreparesTheWorkspacesMadeBeforeAndAfterItStartsWithinItsRights() throws Exception {
        Workspace parent = hotloop.unboundWorkspace();
        Untyped early = create(parent, "early", "team");
        awaitPhase(parent, early, "Initializing");
        Host host = hotloop.startHost();
        Operator operator = new Operator(host.home());
        assertThat(operator.tries("plan", jar).out()).contains("create ConfigMap", "update LogicalCluster");
        assertThat(host.writes()).isZero();
        operator.runs("deploy", jar);
        awaitPhase(parent, early, "Ready");
        awaitPhase(parent, create(parent, "late", "team"), "Ready");

        for (String name : List.of("early", "late")) {
            String path = parent.path() + ":" + name;
            Untyped welcome = hotloop.at(path).await(TeamSetup.MAPS, "welcome");
            assertThat(welcome.json().at("/data/workspace").asString()).isEqualTo(path);
            assertThat(welcome.json().at("/data/secrets").asString())
                    .contains("Add @Uses(initializing = \"team\", resource = \"secrets\")");
        }
    }

    @Test
    void aWorkspaceGoesOnOnlyAfterASuccessOfTheVersionThatServesIt() throws Exception {
        Workspace parent = hotloop.unboundWorkspace();
        Host host = hotloop.startHost(hotloop.proxy(), Map.of("drainSeconds", 1));
        host.context().installBundle(jar.toUri().toString()).start();
        Definition<Untyped> gate = Definition.initializer("gate", "gated");
        Semaphore late = new Semaphore(0);
        Registration first = host.run(Controller.of(gate, (request, cluster, client) -> {
            late.acquireUninterruptibly();
            // So that only the hand-over can stop the removal.
            Thread.interrupted();
            return Result.done();
        }));
        Untyped made = create(parent, "held", "gated");
        await().until(late::hasQueuedThreads);
        awaitRun(host, "team-setup", Run.Outcome.DONE);

        first.close();
        late.release();
        AtomicBoolean succeed = new AtomicBoolean();
        host.run(Controller.of(gate, (request, cluster, client) -> {
            if (!succeed.get()) {
                throw new IllegalStateException("not yet");
            }
            return Result.done();
        }));
        // The second version would not be called if the first had removed the initializer, and so for its own retry.
        await().until(() -> host.runs().stream()
                        .filter(run -> run.controller().equals("gate") && run.outcome() == Run.Outcome.ERROR)
                        .count()
                > 1);
        awaitPhase(parent, made, "Initializing");
        succeed.set(true);
        awaitPhase(parent, made, "Ready");
        await().untilAsserted(() -> assertThat(host.admin()
                        .why("gate", Request.at(parent.path() + ":held", "cluster"))
                        .toString())
                .contains("is not waiting for the initializer"));

        succeed.set(false);
        host.run(Controller.of(
                Definition.terminator("sweep", "gated"),
                (request, cluster, client) ->
                        succeed.get() ? Result.done() : new Result.Waiting("not yet", Duration.ofMillis(100))));
        parent.delete(made);
        awaitRun(host, "sweep", Run.Outcome.WAITING);
        awaitPhase(parent, made, "Terminating");
        succeed.set(true);
        parent.within(Duration.ofMinutes(2)).awaitGone(made);
    }

    private static Untyped create(Workspace parent, String name, String type) {
        Untyped workspace = Untyped.of(WORKSPACES, Meta.named(name))
                .with(
                        "spec",
                        Map.of(
                                "type",
                                Map.of("name", type, "path", hotloop.provider().path())));
        // kcp's admission may not know the type yet.
        return await().ignoreExceptions().until(() -> parent.create(workspace), made -> true);
    }

    private static void awaitPhase(Workspace parent, Untyped workspace, String phase) {
        parent.await(
                workspace,
                now -> assertThat(now.status().path("phase").asString("")).isEqualTo(phase));
    }

    private static void awaitRun(Host host, String controller, Run.Outcome outcome) {
        await().untilAsserted(() -> assertThat(host.runs())
                .anyMatch(run -> run.controller().equals(controller) && run.outcome() == outcome));
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofSeconds(60)).pollInSameThread();
    }
}
