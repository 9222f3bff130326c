package dev.hotloop.compose.internal.roots;

import dev.hotloop.compose.internal.children.ClientComposer;
import dev.hotloop.runtime.Client;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * The settings and state that the controllers of all root kinds have in common.
 *
 * @param creating the ids of the workspaces in which a root is creating children right now
 */
public record ComposeState(ComposeSettings settings, Clock clock, Set<String> creating, StateDirUsers stateDirUsers) {
    public ComposeState(ComposeSettings settings, Clock clock) {
        this(settings, clock, ConcurrentHashMap.newKeySet(), new StateDirUsers());
    }

    ClientComposer composer(Client client, Executor lists) {
        return new ClientComposer(client, settings::exemptOf, clock, lists);
    }
}
