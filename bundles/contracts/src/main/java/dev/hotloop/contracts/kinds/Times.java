package dev.hotloop.contracts.kinds;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The forms that times take in specs and statuses. All are in UTC, and cut rather than rounded. */
public final class Times {
    private static final DateTimeFormatter SECONDS = withFraction(0, 0);
    private static final DateTimeFormatter MILLIS = withFraction(3, 3);
    private static final DateTimeFormatter NANOS = withFraction(0, 9);

    private Times() {}

    /** For events: {@code 2026-01-02T03:04:05Z}. */
    public static String seconds(Instant time) {
        return SECONDS.format(time);
    }

    /** For the market's kinds: {@code 2026-01-02T03:04:05.000Z}. */
    public static String millis(Instant time) {
        return MILLIS.format(time);
    }

    /** For a component's {@code restartedAt}: up to nine digits, without trailing zeros. */
    public static String nanos(Instant time) {
        return NANOS.format(time);
    }

    /** Reads any RFC 3339 time. The server does not check these fields, so anything else reads as no time. */
    public static Optional<Instant> parse(@Nullable String text) {
        if (text == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private static DateTimeFormatter withFraction(int minDigits, int maxDigits) {
        DateTimeFormatterBuilder format = new DateTimeFormatterBuilder().appendPattern("uuuu-MM-dd'T'HH:mm:ss");
        if (maxDigits > 0) {
            format.appendFraction(ChronoField.NANO_OF_SECOND, minDigits, maxDigits, true);
        }
        return format.appendLiteral('Z').toFormatter(Locale.ROOT).withZone(ZoneOffset.UTC);
    }
}
