package dev.hotloop.suite.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Hotloop;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class UnreadableJarTest {
    private static final String PROBLEM = "spec.size is integer in the jar, and string on the server";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().features("base");

    @Test
    void onlyAJarThatIsKnownNotToReadWhatIsServedIsRefused(@TempDir Path folder) {
        Disks first = new Disks("unreadable.hotloop.dev", "v1", "properties: {size: {type: integer}}", "");
        Path old = first.jar(folder);
        Path added = first.withSpec("properties: {size: {type: integer}, tier: {type: string}}")
                .jar(folder);
        Path retyped = first.withSpec("properties: {size: {type: string}}").jar(folder);
        hotloop.install(added);
        FaultProxy proxy = hotloop.proxy();
        Operator operator = new Operator(hotloop.startHost(proxy).home());

        operator.runs("deploy", old);
        operator.runs("deploy", added);
        operator.runs("rollback", "disks");
        assertThat(operator.isRefused("deploy", retyped)).contains("could not read what is served", "hotloop install");

        hotloop.install(retyped);
        operator.runs("deploy", retyped);
        assertThat(operator.isRefused("rollback", "disks")).contains(PROBLEM);
        assertThat(operator.isRefused("deploy", added, "--dry-run")).contains(PROBLEM);
        assertThat(operator.isRefused("plan", added)).contains(PROBLEM);

        try (var outage = proxy.inject(call -> call.concerns("apiresourceschemas"), new Fault.Cut())) {
            operator.runs("deploy", added);
        }
    }
}
