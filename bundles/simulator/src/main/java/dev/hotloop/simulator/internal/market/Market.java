package dev.hotloop.simulator.internal.market;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Stands in for the network: it only lets the parties of this host find one another. Thread-safe. */
final class Market {
    /** How soon a party sends again what has had no answer. */
    static final Duration RESEND = Duration.ofSeconds(3);

    private final Set<Party> parties = ConcurrentHashMap.newKeySet();

    void join(Party party) {
        parties.add(party);
    }

    void leave(Party party) {
        parties.remove(party);
    }

    /** Those that are ready for business. */
    <P extends Party> Stream<P> all(Class<P> role) {
        return parties.stream().filter(role::isInstance).filter(Party::ready).map(role::cast);
    }

    <P extends Party> Optional<P> find(Class<P> role, String did) {
        return all(role).filter(party -> party.did().equals(did)).findFirst();
    }
}
