package dev.hotloop.suite.clusters;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.testkit.FakeHost;
import dev.hotloop.testkit.Workspace;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConfinementOnFakeHostTest extends ConfinementContract {
    @ApiKind(group = "example.hotloop.dev", plural = "databases", export = "databases", namespaced = true)
    public record Database(Meta metadata, Spec spec) {
        public record Spec(int memoryMiB) {}
    }

    @RegisterExtension
    final FakeHost host = FakeHost.with().kinds(Database.class);

    @Override
    Registration run(Controller<?> controller) {
        return host.run(controller);
    }

    @Override
    Workspace onFleet(Workspace tenant) {
        return host.on("fleet", tenant);
    }
}
