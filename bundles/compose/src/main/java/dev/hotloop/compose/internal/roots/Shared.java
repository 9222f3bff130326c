package dev.hotloop.compose.internal.roots;

import dev.hotloop.compose.internal.children.ClientComposer;
import dev.hotloop.runtime.Client;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * What the controllers of all root kinds have in common.
 *
 * @param creating the clusters in which a root is creating children right now
 */
public record Shared(Settings settings, Clock clock, Set<String> creating) {
    public Shared(Settings settings, Clock clock) {
        this(settings, clock, ConcurrentHashMap.newKeySet());
    }

    ClientComposer composer(Client client, Executor lists) {
        return new ClientComposer(client, settings::exemptOf, clock, lists);
    }
}
