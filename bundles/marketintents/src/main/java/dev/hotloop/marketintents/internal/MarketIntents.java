package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.market.Subscriber;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Registration;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the six controllers and finds the subscribers. New settings restart it, which to a subscriber is one more swap.
 */
@Component(configurationPid = "hotloop.marketintents")
@Designate(ocd = MarketIntentsConfig.class)
public final class MarketIntents {
    private static final Logger LOG = LoggerFactory.getLogger(MarketIntents.class);

    private final Manager manager;
    private final DeliveryOptions options;
    private final ControllerQueues queues;
    private final Mailboxes mailboxes;
    private final List<Registration> controllers = new ArrayList<>();

    @Activate
    public MarketIntents(@Reference Manager manager, MarketIntentsConfig settings) {
        this.manager = manager;
        options = DeliveryOptions.of(settings);
        queues = new ControllerQueues(manager);
        mailboxes = new Mailboxes(manager.state(), queues, manager::dispatcher, options);
    }

    /** Runs after the present subscribers are bound, so none of them misses a deletion or is skipped when a contract is removed. */
    @Activate
    void start(BundleContext context) throws InvalidSyntaxException {
        try {
            forgetDeparted(context);
            for (MarketKind kind : MarketKind.values()) {
                controllers.add(manager.register(
                        new KindController(kind, queues.of(kind), mailboxes, options.scope(), Clock.systemUTC())));
            }
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    @Deactivate
    void stop() {
        controllers.forEach(Registration::close);
        mailboxes.close();
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addSubscriber(Subscriber subscriber, ServiceReference<Subscriber> service) {
        if (manager.planning()) {
            return;
        }
        Bundle bundle = service.getBundle();
        String name = "Subscriber " + idOf(service) + (bundle == null ? "" : " of " + bundle.getSymbolicName());
        Subscription subscription;
        try {
            subscription = Objects.requireNonNull(subscriber.subscription(), "subscription() returned null");
        } catch (RuntimeException | LinkageError e) {
            LOG.error("{} will hear nothing, because its subscription() failed", name, e);
            return;
        }
        mailboxes.add(idOf(service), name, subscription);
    }

    /** Also called for every subscriber after {@link #stop}, when the mailboxes no longer know them. */
    void removeSubscriber(ServiceReference<Subscriber> service) {
        mailboxes.remove(idOf(service));
    }

    /** Drops the ledgers of subscribers that left while no version was running. */
    private void forgetDeparted(BundleContext context) throws InvalidSyntaxException {
        // Listed first, so that the rows of a subscriber that another version binds meanwhile are kept.
        Set<Long> departed = Ledger.subscribers(manager.state());
        context.getServiceReferences(Subscriber.class, null).forEach(service -> departed.remove(idOf(service)));
        if (!departed.isEmpty()) {
            Ledger.forgetAll(manager.state(), departed::contains);
        }
    }

    private static long idOf(ServiceReference<?> service) {
        return (Long) service.getProperty(Constants.SERVICE_ID);
    }
}
