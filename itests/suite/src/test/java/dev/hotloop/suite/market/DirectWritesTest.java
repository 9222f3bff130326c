package dev.hotloop.suite.market;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.extension.RegisterExtension;

class DirectWritesTest extends WritesContract {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.with("marketintents").exports(EXPORTS).asAdmin().setting("hotloop.runtime", "writeRoute", "direct");
}
