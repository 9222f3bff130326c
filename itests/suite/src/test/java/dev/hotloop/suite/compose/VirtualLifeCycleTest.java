package dev.hotloop.suite.compose;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The host has only the identity that {@code hotloop install} makes. */
class VirtualLifeCycleTest extends LifeCycleContract {
    @RegisterExtension
    static final Hotloop hotloop = Shop.host();

    VirtualLifeCycleTest() {
        super(hotloop);
    }
}
