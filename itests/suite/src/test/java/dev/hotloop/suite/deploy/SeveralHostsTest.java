package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class SeveralHostsTest {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.withoutHost().features("base").exports("notes").setting("hotloop.runtime", "hosts", "sharded");

    @Test
    void eachChangeOnOneHostBindsTheOtherUntilAnUndeploy(@TempDir Path jars) throws Exception {
        hotloop.install(StamperJar.manifests(jars));
        Workspace workspace = hotloop.workspace();
        Operator here = new Operator(hotloop.startHost().home());
        Operator there = new Operator(hotloop.startHost().home());
        Path one = StamperJar.labelled("one").writeTo(jars);
        Path two = StamperJar.labelled("two").writeTo(jars);
        here.runs("deploy", one);
        there.runs("deploy", one);

        try (Traffic traffic = new Traffic(workspace, "note")) {
            here.runs("deploy", two, "--only", workspace);
            awaitStatus(there, "wanted version 1.0.0.one\\S+ with the canary 1.0.0.two");
            assertThat(traffic.answeredBy()).isEqualTo("two");

            here.runs("promote", "stamper");
            awaitStatus(there, "wanted version 1.0.0.two");

            here.runs("rollback", "stamper");
            eventually(() -> assertThat(there.runs("status")).doesNotContain("wanted version"));
            assertThat(traffic.answeredBy()).isEqualTo("one");

            here.runs("deploy", two);
            awaitStatus(there, "wanted version 1.0.0.two");

            here.runs("undeploy", "stamper");
            assertThat(traffic.answeredBy()).isEqualTo("one");
        }
    }

    private static void awaitStatus(Operator operator, String pattern) {
        eventually(() -> assertThat(operator.runs("status")).containsPattern(pattern));
    }
}
