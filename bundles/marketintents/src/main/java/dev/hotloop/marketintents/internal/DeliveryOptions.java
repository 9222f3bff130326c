package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Workspaces;
import java.time.Duration;

/**
 * The settings, as the code uses them.
 *
 * @param calls how one subscriber is called
 * @param grace how long the calls of a subscriber that leaves may go on
 */
record DeliveryOptions(Workspaces scope, Dispatcher.Options calls, Duration grace) {
    static DeliveryOptions of(MarketIntentsConfig config) {
        return new DeliveryOptions(
                Workspaces.matching(String.join(",", config.workspaces())),
                new Dispatcher.Options(
                        Math.max(1, config.subscriberThreads()),
                        Duration.ofSeconds(Math.max(1, config.callSeconds())),
                        Duration.ofMillis(500),
                        Duration.ofSeconds(30)),
                Duration.ofSeconds(config.unsubscribeSeconds()));
    }
}
