package dev.hotloop.simulator.internal.market;

import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.Requester;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Registration;
import java.time.Clock;
import java.util.List;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Runs the stand-ins for bidders and requesters, on one market. */
@Component
public final class MarketSimulator {
    private final List<Registration> controllers;

    @Activate
    public MarketSimulator(@Reference Manager manager, @Reference Handles handles, BundleContext context) {
        Market market = new Market();
        Clock clock = Clock.systemUTC();
        controllers = List.of(
                manager.register(new Parties<>(
                        Bidder.class,
                        (self, bidder) -> new SimulatedBidder(self, bidder.specOrEmpty(), handles, market, clock),
                        market,
                        context)),
                manager.register(new Parties<>(
                        Requester.class,
                        (self, requester) ->
                                new SimulatedRequester(self, requester.specOrEmpty(), handles, market, clock),
                        market,
                        context)));
    }

    @Deactivate
    void stop() {
        controllers.forEach(Registration::close);
    }
}
