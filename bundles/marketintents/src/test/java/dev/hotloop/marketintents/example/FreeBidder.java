package dev.hotloop.marketintents.example;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.market.BidderIntents;
import dev.hotloop.contracts.market.Change;
import dev.hotloop.contracts.market.Subscriber;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Result;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Publishes every undecided Bid in root:shop as a free offer. */
@Component
public class FreeBidder implements Subscriber {
    private final BidderIntents intents;

    @Activate
    public FreeBidder(@Reference Handles handles) {
        intents = BidderIntents.open(handles, "root:shop", "bidder");
    }

    @Override
    public Subscription subscription() {
        return Subscription.in("root:shop").on(Bid.class, this::bidChanged);
    }

    private Result bidChanged(Change<Bid> change) {
        Bid bid = change.object();
        if (!change.gone() && undecided(bid.statusOrEmpty())) {
            intents.applyBidSpec(bid, bid.specOrEmpty().withOffer(Bid.Offer.of("free")));
            intents.applyBidStatus(bid, latest -> undecided(latest) ? latest.withPhase(Bid.Phase.PUBLISHED) : latest);
        }
        return Result.done();
    }

    private static boolean undecided(Bid.Status status) {
        return Bid.Phase.DECIDING.equals(status.phase());
    }
}
