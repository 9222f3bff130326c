package dev.hotloop.contracts.market;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Publish this as a service to hear of the market's objects. The subscription lasts as long as the service does,
 * whichever versions of marketintents come and go. Unregistering gives running calls a few seconds, then interrupts
 * them; no call begins afterwards.
 */
@ConsumerType
@FunctionalInterface
public interface Subscriber {
    /** Asked once by each version of marketintents, so it must always say the same. */
    Subscription subscription();
}
