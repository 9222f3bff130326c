package dev.hotloop.runtime.internal.routing;

import dev.hotloop.runtime.Workspaces;

/** Which installed versions of a bundle serve, by bundle id. The canary has its workspaces, and main the rest. */
public record Choice(long main, long canary, Workspaces canaryIn) {
    public static final long NOBODY = -1;
    public static final Choice NONE = new Choice(NOBODY, NOBODY, Workspaces.NONE);

    public static Choice only(long main) {
        return new Choice(main, NOBODY, Workspaces.NONE);
    }

    public Choice withMain(long bundleId) {
        return new Choice(bundleId, canary, canaryIn);
    }

    public Choice without(long bundleId) {
        return bundleId == canary ? only(main) : bundleId == main ? withMain(NOBODY) : this;
    }

    long bundleFor(String path) {
        return canaryIn.test(path) ? canary : main;
    }
}
