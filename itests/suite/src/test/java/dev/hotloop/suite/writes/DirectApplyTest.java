package dev.hotloop.suite.writes;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.extension.RegisterExtension;

class DirectApplyTest extends ApplyContract {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.with().exports("gizmos").asAdmin().setting("hotloop.runtime", "writeRoute", "direct");

    @Override
    Hotloop hotloop() {
        return hotloop;
    }

    @Override
    long firstSeed() {
        return 1_000_000;
    }
}
