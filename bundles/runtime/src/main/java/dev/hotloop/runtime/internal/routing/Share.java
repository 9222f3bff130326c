package dev.hotloop.runtime.internal.routing;

import java.math.BigInteger;
import java.util.function.Predicate;

/**
 * The workspaces that are this host's. Every path falls into one of {@link #BUCKETS} buckets, the same on every host
 * and in every release.
 *
 * @param buckets a bit for each bucket that belongs to the share
 */
public record Share(BigInteger buckets) implements Predicate<String> {
    public static final int BUCKETS = 256;
    public static final Share NONE = new Share(BigInteger.ZERO);
    public static final Share ALL = new Share(BigInteger.ONE.shiftLeft(BUCKETS).subtract(BigInteger.ONE));

    @Override
    public boolean test(String path) {
        return buckets.testBit((path.hashCode() * 0x9e3779b9) >>> 24);
    }

    public boolean isEmpty() {
        return buckets.signum() == 0;
    }

    public Share and(Share other) {
        return new Share(buckets.and(other.buckets));
    }

    public Share or(Share other) {
        return new Share(buckets.or(other.buckets));
    }

    public Share without(Share other) {
        return new Share(buckets.andNot(other.buckets));
    }
}
