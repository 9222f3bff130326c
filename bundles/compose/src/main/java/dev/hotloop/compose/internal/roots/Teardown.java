package dev.hotloop.compose.internal.roots;

import dev.hotloop.contracts.compose.Composer;
import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Vault;
import dev.hotloop.runtime.Kind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Takes a deleted root apart. How far it has got is read from what is left, so any version can carry on. */
final class Teardown {
    private Teardown() {}

    /** Works on the first unfinished step, and says what it waits for. Empty means that the root may go. */
    static Optional<String> advance(Composer composer, Root root, List<Kind<?>> workloads) {
        // These go first, while the components that release them still run.
        int left = workloads.stream()
                .mapToInt(kind -> composer.deleteAll(root, "", kind))
                .sum();
        if (left > 0) {
            return waiting(left, workloads.stream().map(Kind::name).collect(Collectors.joining(" or ")) + " object");
        }
        left = composer.stopComponents(root, "");
        if (left > 0) {
            return waiting(left, "component");
        }
        left = composer.deleteOwned(root, "", Kind.of(Vault.class))
                + composer.deleteOwned(root, "", Kind.of(OpenBaoServer.class));
        return left > 0 ? waiting(left, "vault object") : Optional.empty();
    }

    private static Optional<String> waiting(int count, String noun) {
        return Optional.of("Waiting for " + count + " " + noun + (count == 1 ? "" : "s") + " to go.");
    }
}
