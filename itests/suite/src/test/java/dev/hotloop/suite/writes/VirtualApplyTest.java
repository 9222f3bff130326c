package dev.hotloop.suite.writes;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.extension.RegisterExtension;

class VirtualApplyTest extends ApplyContract {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with().exports("gizmos");

    @Override
    Hotloop hotloop() {
        return hotloop;
    }

    @Override
    long firstSeed() {
        return 0;
    }
}
