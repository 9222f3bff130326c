package dev.hotloop.runtime.internal.support;

import dev.hotloop.runtime.Workspaces;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values of the settings that {@link SettingKeys} describes. */
public record RuntimeConfig(
        Workspaces workspaces,
        boolean direct,
        Duration drain,
        Duration reconcile,
        Duration request,
        Duration watch,
        int requestsInFlight,
        int objectBytes,
        int objectDepth,
        long cacheBytes,
        long workspaceCacheBytes,
        int historyKeys,
        String sliceSuffix,
        boolean sharded,
        Duration lease) {

    /** Decoding is recursive, and Jackson stops here. */
    private static final int DEEPEST_DECODABLE = 500;

    /**
     * @param values gives a key's value, or null for its default
     * @throws IllegalArgumentException naming the first bad value
     */
    public static RuntimeConfig from(Function<String, @Nullable Object> values) {
        Reader read = new Reader(values);
        return new RuntimeConfig(
                Workspaces.matching(read.text("workspaces")),
                read.choice("writeRoute", List.of("virtual", "direct")).equals("direct"),
                Duration.ofSeconds(read.number("drainSeconds", 0)),
                Duration.ofSeconds(read.number("reconcileSeconds", 1)),
                Duration.ofSeconds(read.number("requestSeconds", 1)),
                Duration.ofSeconds(read.number("watchSeconds", 1)),
                read.number("requestsInFlight", 1),
                read.number("objectBytes", 1024),
                read.number("objectDepth", 16, DEEPEST_DECODABLE),
                orElse(
                        (long) read.number("cacheMegabytes", 0) << 20,
                        Runtime.getRuntime().maxMemory() / 3),
                orElse((long) read.number("workspaceCacheKilobytes", 0) << 10, Long.MAX_VALUE),
                read.number("historyKeys", 0),
                read.text("sliceSuffix"),
                read.choice("hosts", List.of("standby", "sharded", "single")).equals("sharded"),
                Duration.ofSeconds(read.number("leaseSeconds", 3)));
    }

    private static long orElse(long bytes, long ifZero) {
        return bytes == 0 ? ifZero : bytes;
    }

    private record Reader(Function<String, @Nullable Object> values) {
        String text(String key) {
            Object value = values.apply(key);
            // A feature or a JSON configuration gives a list as an array.
            if (value instanceof String[] several) {
                return String.join(",", several).trim();
            }
            try {
                return String.valueOf(
                                value != null
                                        ? value
                                        : SettingKeys.class.getMethod(key).getDefaultValue())
                        .trim();
            } catch (NoSuchMethodException e) {
                throw new IllegalStateException("There is no setting " + key, e);
            }
        }

        int number(String key, int least) {
            String text = text(key);
            if (!text.matches("\\+?\\d{1,18}") || Long.parseLong(text) < least) {
                throw new IllegalArgumentException(
                        "The setting " + key + " is '" + text + "'. Write a whole number, at least " + least + ".");
            }
            return (int) Math.min(Integer.MAX_VALUE, Long.parseLong(text));
        }

        int number(String key, int least, int most) {
            int number = number(key, least);
            if (number > most) {
                throw new IllegalArgumentException(
                        "The setting " + key + " is '" + number + "'. Write a whole number, at most " + most + ".");
            }
            return number;
        }

        String choice(String key, List<String> choices) {
            String text = text(key);
            if (!choices.contains(text)) {
                throw new IllegalArgumentException(
                        "The setting " + key + " is '" + text + "'. Write " + String.join(" or ", choices) + ".");
            }
            return text;
        }
    }
}
