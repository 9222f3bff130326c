package dev.hotloop.bench;

import dev.hotloop.sandbox.Backend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;

/** The parts that time Hotloop's own commands and controllers. Each has servers of its own. */
record ProductParts(Setup setup) {
    void commands() throws IOException, GeneralSecurityException {
        new ReplayParts(setup).makeClassArchive();
        try (Figures figures = new Figures("Command", OnCommands.COLUMN)) {
            Path folder = Files.createTempDirectory(setup.folder(), "commands");
            OnCommands commands = new OnCommands(setup.built(), folder, figures, setup.shrink());
            try (Server server = Server.start(setup.folder(), Backend.KCP)) {
                commands.measure(server.api(), server.plane(), server.sandbox().kubeconfig());
            }
            commands.demo();
        }
    }

    void waits() throws IOException, GeneralSecurityException {
        new ReplayParts(setup).makeClassArchive();
        int few = Math.max(10, 100 / setup.shrink());
        try (Server server = Server.start(setup.folder(), Backend.KCP);
                Figures figures = new Figures("Until", OnControllers.column(10 * few), OnControllers.column(few))) {
            Path home = Files.createTempDirectory(setup.folder(), "home");
            Path kubeconfig = setup.kubeconfig(server.api(), Tenants.PROVIDER);
            new OnWaits(server.api(), setup.built(), figures)
                    .measure(server.plane(), home, kubeconfig, List.of(few, 10 * few));
        }
    }

    void controllers(Backend backend) throws IOException, GeneralSecurityException, InterruptedException {
        int few = Math.max(1, 100 / setup.shrink());
        try (Server small = Server.start(setup.folder(), backend);
                Server large = Server.start(setup.folder(), backend);
                Figures figures =
                        new Figures("On " + backend, OnControllers.column(10 * few), OnControllers.column(few))) {
            List<Population> sizes = List.of(new Population(setup, small, few), new Population(setup, large, 10 * few));
            new OnControllers(sizes, figures, setup.rounds(), setup.shrink()).measure();
        }
    }
}
