package dev.hotloop.suite.testkit;

import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.suite.testkit.crates.Crate;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ServerContractTest extends HostContract {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with().exports("crates");

    private static Workspace workspace;
    private static Client client;

    @BeforeAll
    static void install(@TempDir Path folder) throws Exception {
        hotloop.install(GadgetJars.build(folder, "crates", Crate.class));
        workspace = hotloop.workspace();
        client = hotloop.host().manager().client(workspace.path());
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> {
            client.dryRun().apply(Crate.of("probe", 1));
            client.dryRun().apply(map("probe"));
        });
    }

    @Override
    Workspace workspace() {
        return workspace;
    }

    @Override
    Client client() {
        return client;
    }

    @Override
    void run(Controller<?> controller) {
        hotloop.host().run(controller);
    }
}
