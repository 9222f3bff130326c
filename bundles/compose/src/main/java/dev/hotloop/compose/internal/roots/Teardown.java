package dev.hotloop.compose.internal.roots;

import dev.hotloop.contracts.compose.Composer;
import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.EphemeralInfra;
import dev.hotloop.contracts.kinds.Infra;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Vault;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Deletes a deleted root's objects in order. Progress is read from what is left, so any version can carry on. */
final class Teardown {
    /** These go first, since they would make their contracts again. */
    private static final Set<Kind<Untyped>> DEPLOYMENTS =
            Set.of(Kind.of(Infra.class).untyped(), Kind.of(EphemeralInfra.class).untyped());

    private Teardown() {}

    /** Works on the first unfinished step, and says what it waits for. Empty means that the root may go. */
    static Optional<String> advance(Composer composer, Root root, List<Kind<?>> workloads) {
        // Workloads go while the components that release them still run.
        Map<Boolean, List<Kind<?>>> byDeployment =
                workloads.stream().collect(Collectors.partitioningBy(kind -> DEPLOYMENTS.contains(kind.untyped())));
        return deleteAll(composer, root, byDeployment.getOrDefault(true, List.of()))
                .or(() -> deleteAll(composer, root, byDeployment.getOrDefault(false, List.of())))
                .or(() -> waiting(composer.stopComponents(root, ""), "component"))
                .or(() -> waiting(
                        composer.deleteOwned(root, "", Kind.of(Vault.class))
                                + composer.deleteOwned(root, "", Kind.of(OpenBaoServer.class)),
                        "vault object"));
    }

    private static Optional<String> deleteAll(Composer composer, Root root, List<Kind<?>> kinds) {
        int left = kinds.stream()
                .mapToInt(kind -> composer.deleteAll(root, "", kind))
                .sum();
        return waiting(left, kinds.stream().map(Kind::name).collect(Collectors.joining(" or ")) + " object");
    }

    private static Optional<String> waiting(int count, String noun) {
        return count == 0
                ? Optional.empty()
                : Optional.of("Waiting for " + count + " " + noun + (count == 1 ? "" : "s") + " to go.");
    }
}
