package dev.hotloop.suite.compose;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The host has only the identity that {@code hotloop install} makes. */
@Tag("slow")
class VirtualLifeCycleTest extends LifeCycleContract {
    @RegisterExtension
    static final Hotloop hotloop = Shop.host();

    VirtualLifeCycleTest() {
        super(hotloop);
    }
}
