package dev.hotloop.runtime.internal.routing;

import dev.hotloop.runtime.Workspaces;
import java.math.BigInteger;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The workspaces that are this host's. Every path falls into one of {@link #BUCKETS} buckets, the same on every host
 * and in every release.
 *
 * <p>Hosts can also differ in the setting {@code workspaces}. A share is then an ordered decision tree: each node asks
 * whether the path matches some patterns, and each leaf is a set of buckets. The tree does not know how patterns relate,
 * so a share that is not {@link #isEmpty} may still contain no path.
 *
 * @param buckets a bit for each bucket of which some part belongs to the share
 * @param split null for a leaf
 */
public record Share(BigInteger buckets, @Nullable Split split) implements Predicate<String> {
    public static final int BUCKETS = 256;
    public static final Share NONE = new Share(BigInteger.ZERO);
    public static final Share ALL = new Share(BigInteger.ONE.shiftLeft(BUCKETS).subtract(BigInteger.ONE));

    /** The nodes below have scopes whose text sorts later. */
    public record Split(Workspaces scope, Share inside, Share outside) {}

    public Share(BigInteger buckets) {
        this(buckets, null);
    }

    public static Share within(Workspaces scope) {
        if (scope.all() || scope.patterns().isEmpty()) {
            return scope.all() ? ALL : NONE;
        }
        return node(new Workspaces(scope.patterns().stream().sorted().toList()), ALL, NONE);
    }

    @Override
    public boolean test(String path) {
        return split == null
                ? buckets.testBit((path.hashCode() * 0x9e3779b9) >>> 24)
                : (split.scope.test(path) ? split.inside : split.outside).test(path);
    }

    public boolean isEmpty() {
        return buckets.signum() == 0;
    }

    public Share and(Share other) {
        return combine(other, BigInteger::and);
    }

    public Share or(Share other) {
        return combine(other, BigInteger::or);
    }

    public Share without(Share other) {
        return combine(other, BigInteger::andNot);
    }

    private Share combine(Share other, BinaryOperator<BigInteger> operator) {
        Split first = split;
        if (first == null
                || (other.split != null && other.split.scope.toString().compareTo(first.scope.toString()) < 0)) {
            first = other.split;
        }
        if (first == null) {
            return new Share(operator.apply(buckets, other.buckets));
        }
        Workspaces scope = first.scope;
        return node(
                scope,
                given(scope, true).combine(other.given(scope, true), operator),
                given(scope, false).combine(other.given(scope, false), operator));
    }

    private Share given(Workspaces scope, boolean inside) {
        return split == null || !split.scope.equals(scope) ? this : inside ? split.inside : split.outside;
    }

    private static Share node(Workspaces scope, Share inside, Share outside) {
        return inside.equals(outside)
                ? inside
                : new Share(inside.buckets.or(outside.buckets), new Split(scope, inside, outside));
    }
}
