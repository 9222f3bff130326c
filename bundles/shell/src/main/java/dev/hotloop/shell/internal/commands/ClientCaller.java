package dev.hotloop.shell.internal.commands;

import dev.hotloop.deployer.Caller;
import dev.hotloop.host.Escapes;
import java.util.List;

/** A shell's client, as the deployer sees it. */
record ClientCaller(Client client, Commands.Format format) implements Caller {
    @Override
    public String name() {
        return client.who();
    }

    @Override
    public void tell(String progress) {
        client.err().accept(Escapes.line(progress) + "\n");
    }

    @Override
    public void restarting(String changeId) {
        client.resume().accept(List.of("history", "--await", changeId, "-o", format.name()));
    }
}
