package dev.hotloop.suite.faults;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.extension.RegisterExtension;

class ComposeRunsTest extends LifeCycleRuns {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.withoutHost("compose", "simulator").exports(ComposeLife.EXPORTS.toArray(String[]::new));

    @Override
    Hotloop hotloop() {
        return hotloop;
    }

    @Override
    LifeCycle prepare() {
        return new ComposeLife(hotloop, this::create);
    }
}
