package dev.hotloop.runtime.internal.routing;

import dev.hotloop.runtime.Workspaces;
import java.util.Set;

/**
 * Which installed versions of a bundle serve, by bundle id. The canary has its workspaces, and main the rest.
 *
 * @param reached the paths that waves have given to the canary, beside {@code canaryIn}
 * @param loan goes before both
 */
public record Choice(long main, long canary, Workspaces canaryIn, Set<String> reached, Loan loan) {
    public static final long NOBODY = -1;
    public static final Choice NONE = only(NOBODY);

    /** Workspaces that an earlier version has for as long as it takes to compare the two. */
    public record Loan(long to, Set<String> paths) {
        public static final Loan NONE = new Loan(NOBODY, Set.of());
    }

    public Choice(long main, long canary, Workspaces canaryIn) {
        this(main, canary, canaryIn, Set.of(), Loan.NONE);
    }

    public static Choice only(long main) {
        return new Choice(main, NOBODY, Workspaces.NONE);
    }

    public Choice withMain(long bundleId) {
        return new Choice(bundleId, canary, canaryIn, reached, loan);
    }

    public Choice with(Loan other) {
        return new Choice(main, canary, canaryIn, reached, other);
    }

    public Choice without(long bundleId) {
        Choice rest = bundleId == loan.to ? with(Loan.NONE) : this;
        return bundleId == canary ? only(main) : bundleId == main ? rest.withMain(NOBODY) : rest;
    }

    /** Whether the version is the main one, or a canary by its patterns. */
    boolean names(long bundleId) {
        return bundleId == main || (bundleId == canary && !canaryIn.equals(Workspaces.NONE));
    }

    /** Whether the version has some path. */
    boolean uses(long bundleId) {
        return names(bundleId) || (bundleId == canary && !reached.isEmpty()) || bundleId == loan.to;
    }

    /** The version that has the path, whether or not it has lent it. */
    public long chosenFor(String path) {
        return reached.contains(path) || canaryIn.test(path) ? canary : main;
    }

    long bundleFor(String path) {
        return loan.paths.contains(path) ? loan.to : chosenFor(path);
    }
}
