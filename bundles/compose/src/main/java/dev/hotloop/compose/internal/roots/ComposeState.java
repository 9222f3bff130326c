package dev.hotloop.compose.internal.roots;

import dev.hotloop.compose.internal.children.ClientComposer;
import dev.hotloop.runtime.Client;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** The settings and state that the controllers of all root kinds have in common. */
public final class ComposeState {
    private final ComposeSettings settings;
    private final Clock clock;
    private final Set<String> creating = ConcurrentHashMap.newKeySet();
    private final StateDirUsers stateDirUsers = new StateDirUsers();

    public ComposeState(ComposeSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    public ComposeSettings settings() {
        return settings;
    }

    Clock clock() {
        return clock;
    }

    /** The ids of the workspaces in which a root is creating children right now. */
    Set<String> creating() {
        return creating;
    }

    StateDirUsers stateDirUsers() {
        return stateDirUsers;
    }

    ClientComposer composer(Client client, Executor lists) {
        return new ClientComposer(client, settings::exemptOf, clock, lists);
    }
}
