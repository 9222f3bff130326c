package dev.hotloop.suite.cluster;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("full")
class DirectLifeCycleTest extends LifeCycleContract {
    private static final String HOSTS = Lab.freshHostWorkspace();

    @RegisterExtension
    static final Hotloop hotloop = Lab.host(HOSTS).asAdmin().setting("hotloop.runtime", "writeRoute", "direct");

    DirectLifeCycleTest() {
        super(hotloop, HOSTS);
    }

    @BeforeAll
    static void makeTheHostWorkspace() {
        hotloop.workspaceAt(HOSTS);
    }
}
