package dev.hotloop.deployer.internal;

import java.util.List;

/**
 * What is stored while a bundle's latest version, which is its canary if it has one, can be rolled back by itself.
 *
 * <p>A host cannot tell whether it was killed or a version ended the JVM. So it rolls back after three such ends, or
 * after two if the second came before the version had got through its objects again.
 *
 * @param earlier the jars to go back to, newest first
 * @param compared whether those run beside it. Otherwise only the end of the JVM counts against it.
 * @param since when it began, in milliseconds since the epoch
 * @param strikes what the ends of the JVM have added up to
 */
record Probation(List<String> earlier, boolean compared, long since, int strikes, Stage stage) {
    /** In {@code earlier}, for what runs when nothing is deployed. */
    static final String UNDEPLOYED = "";

    private static final int MOST_STRIKES = 3;

    /** How far the host had got when this was stored. */
    enum Stage {
        STARTING,
        RUNNING,
        STOPPED
    }

    Probation {
        earlier = List.copyOf(earlier);
        earlier.stream().filter(jar -> !jar.equals(UNDEPLOYED)).forEach(Decision::requireHash);
        if (earlier.isEmpty()) {
            throw new IllegalArgumentException("A probation needs a version to go back to");
        }
    }

    static Probation beginning(List<String> earlier, boolean compared, long now) {
        return new Probation(earlier, compared, now, 0, Stage.RUNNING);
    }

    Probation at(Stage other) {
        return new Probation(earlier, compared, since, strikes, other);
    }

    /** For when the earlier versions cannot run beside it. */
    Probation uncompared() {
        return new Probation(earlier, false, since, strikes, stage);
    }

    /** Counts the way in which the host before this one ended. */
    Probation afterRestart() {
        int added = switch (stage) {
            case STOPPED -> 0;
            case RUNNING -> 1;
            case STARTING -> 2;
        };
        return new Probation(earlier, compared, since, strikes + added, Stage.STARTING);
    }

    boolean hasCrashed() {
        return strikes >= MOST_STRIKES;
    }

    /** For when another version is held responsible. One more end of the JVM then rolls this one back. */
    Probation reprieved() {
        return new Probation(earlier, compared, since, MOST_STRIKES - 1, stage);
    }
}
