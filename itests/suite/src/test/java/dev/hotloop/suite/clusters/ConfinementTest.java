package dev.hotloop.suite.clusters;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Registration;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("full")
class ConfinementTest extends ConfinementContract {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with("example").exports("databases").cluster("fleet");

    @BeforeAll
    static void leaveTheKindToTheTest() {
        hotloop.host().stop("example");
    }

    @Override
    Registration run(Controller<?> controller) {
        return hotloop.host().run(controller);
    }

    @Override
    Workspace onFleet(Workspace tenant) {
        return hotloop.on("fleet", tenant);
    }
}
