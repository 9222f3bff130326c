package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Target;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Every test runs under a stream of changes in each of two workspaces. */
@Tag("slow")
class CanaryTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with().features("base").exports("notes");

    @TempDir
    static Path jars;

    static Workspace beta;
    static Workspace stable;
    static Operator operator;
    static Path one;
    static Path two;

    Traffic inBeta;
    Traffic inStable;

    @BeforeAll
    static void bind() throws Exception {
        hotloop.install(StamperJar.manifests(jars));
        List<Workspace> both = hotloop.workspaces(2);
        beta = both.get(0);
        stable = both.get(1);
        operator = new Operator(hotloop.host().home());
        one = StamperJar.labelled("one").writeTo(jars);
        two = StamperJar.labelled("two").writeTo(jars);
    }

    @BeforeEach
    void runVersionOne() {
        operator.runs("deploy", one);
        inBeta = new Traffic(beta, hotloop.unique("note"));
        inStable = new Traffic(stable, hotloop.unique("note"));
        assertServedBy("one", "one");
    }

    @AfterEach
    void everyChangeWasAnsweredAndNoObjectRanTwiceAtOnce() throws IOException {
        inBeta.close();
        inStable.close();
        operator.runs("undeploy", "stamper");

        Map<String, String> running = new HashMap<>();
        for (String line : operator.trace()) {
            String[] event = line.split(" ", 3);
            if (event[0].equals("enter")) {
                assertThat(running.put(event[2], event[1]))
                        .as("running at '%s'", line)
                        .isNull();
            } else if (event[0].equals("leave")) {
                running.remove(event[2]);
            }
        }
        Files.delete(operator.home().resolve(Stamper.TRACE));
    }

    @Test
    void eachChangeGoesToTheRightVersionThroughACanaryItsPromotionAndARollback() {
        List<JsonNode> lists = operator.json("watches").findValues("lists");

        operator.runs("deploy", two, "--only", beta);
        assertServedBy("two", "one");
        assertThat(operator.runs("controllers")).containsPattern("canary 1.0.0.two\\S+ serves " + beta);

        operator.runs("promote", "stamper");
        assertServedBy("two", "two");

        operator.runs("rollback", "stamper");
        assertServedBy("one", "one");

        assertThat(inBeta.succession()).containsExactly("one", "two", "one");
        assertThat(inStable.succession()).containsExactly("one", "two", "one");
        assertThat(operator.json("watches").findValues("lists")).isNotEmpty().isEqualTo(lists);
        assertThat(operator.json("history", "stamper").findValuesAsString("action"))
                .endsWith("deploy", "canary", "promote", "rollback");
    }

    @Test
    void aRollbackEndsTheCanaryAndTheOthersNeverSeeIt() {
        operator.runs("deploy", two, "--only", beta);
        assertServedBy("two", "one");

        operator.runs("rollback", "stamper");

        assertServedBy("one", "one");
        assertThat(inStable.succession()).containsExactly("one");
        assertThat(operator.isRefused("promote", "stamper")).contains("has no canary");
    }

    @Test
    void aCanaryThatFailsIsEndedByItself() throws IOException {
        Path bad = StamperJar.labelled("bad").fault("reconcile-throws").writeTo(jars);

        assertThat(operator.isRefused("deploy", bad, "--only", beta)).contains("Rolled stamper back", "smudged");

        assertServedBy("one", "one");
    }

    @Test
    void aHandleFollowsTheSplit(Host host) {
        Handles handles = host.service(Handles.class);
        Supplier<?> toBeta = handles.open(Supplier.class, new Target(beta.path(), "Note", "any"));
        Supplier<?> toStable = handles.open(Supplier.class, new Target(stable.path(), "Note", "any"));

        operator.runs("deploy", two, "--only", beta);
        assertThat(List.<Object>of(toBeta.get(), toStable.get())).containsExactly("two", "one");

        operator.runs("promote", "stamper");
        assertThat(toStable.get()).isEqualTo("two");
    }

    @Test
    void aBundleWhoseServiceKnowsNoWorkspacesIsNotSplit(Host host) throws Exception {
        operator.runs("deploy", StamperJar.labelled("whole").alsoRunnable().writeTo(jars));
        var service = host.context()
                .getServiceReferences(Runnable.class, "(label=whole)")
                .iterator()
                .next();
        host.context().getService(service).run();

        assertThat(operator.isRefused("deploy", two, "--only", beta))
                .contains("cannot be split", "java.lang.Runnable", "Leave out --only");
        assertServedBy("whole", "whole");
    }

    @Test
    void aDryRunSaysWhatWouldChangeAndChangesNothing() {
        JsonNode history = operator.json("history");

        assertThat(operator.runs("deploy", two, "--dry-run"))
                .contains("Would start stamper 1.0.0.two", "beside 1.0.0.one", "Nothing else would restart");
        assertThat(operator.runs("deploy", two, "--dry-run", "--only", beta)).contains("Would give " + beta);
        assertThat(operator.runs("deploy", Hotloop.jar("runtime"), "--dry-run"))
                .containsPattern("would restart too: .*stamper");

        assertServedBy("one", "one");
        assertThat(operator.json("history")).isEqualTo(history);
    }

    @Test
    void versionsTheCanaryAndAPauseForOneTenantSurviveARestart(Host host) {
        operator.runs("deploy", two, "--only", beta);
        operator.runs("disable", "stamper", "--only", stable);
        Note held = stable.create(Note.of("held", 1));

        host.restart();

        assertThat(inBeta.answeredBy()).isEqualTo("two");
        eventually(() ->
                assertThat(operator.runs("why", "stamper", stable, "held")).contains("held: ", "disabled"));
        assertThat(stable.get(Note.class, "held").orElseThrow().status()).isNull();
        operator.runs("enable", "stamper", "--only", stable);
        stable.await(held, live -> assertThat(live.status().by()).isEqualTo("one"));
        assertThat(inBeta.succession()).containsExactly("one", "two");
        assertThat(inStable.succession()).containsExactly("one");
        stable.delete(held);
    }

    private void assertServedBy(String inTheCanary, String elsewhere) {
        assertThat(List.of(inBeta.answeredBy(), inStable.answeredBy())).containsExactly(inTheCanary, elsewhere);
    }
}
