package dev.hotloop.suite.faults;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.extension.RegisterExtension;

class RentalRunsTest extends LifeCycleRuns {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost("marketintents", "guestcontrolplane", "simulator")
            .exports(RentalLife.EXPORTS.toArray(String[]::new))
            .setting("hotloop.runtime", "workspaces", "root:rental-runs-*");

    @Override
    Hotloop hotloop() {
        return hotloop;
    }

    @Override
    LifeCycle prepare() {
        return new RentalLife(hotloop, this::create);
    }
}
