package dev.hotloop.deployer.internal;

import java.util.List;

/**
 * Where decisions last. One is stored only once its version has come up, so what is stored is always safe to start
 * from. Any thread may read. Both methods fail with a {@link dev.hotloop.deployer.DeployException}.
 */
interface Decisions {
    /** In the order in which the bundles were first deployed, which puts a library before its users. */
    List<Decision> all();

    /** Replaces the bundle's decision, wholly or not at all. An empty one is forgotten. */
    void put(Decision decision);

    default Decision of(String symbolicName) {
        return all().stream()
                .filter(decision -> decision.symbolicName().equals(symbolicName))
                .findFirst()
                .orElseGet(() -> Decision.none(symbolicName));
    }
}
