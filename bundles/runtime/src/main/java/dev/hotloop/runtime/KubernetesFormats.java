package dev.hotloop.runtime;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.DeserializationProblemHandler;

/** Reads the durations, times and UUIDs that the server admits and Java's own parsers refuse. */
final class KubernetesFormats extends DeserializationProblemHandler {
    private static final String NUMBER = "(\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})";
    private static final Pattern TERM = Pattern.compile("(-?)" + NUMBER + "(ns|[uµμ]s|ms|[smhdSMHD])");
    private static final Pattern DURATION = Pattern.compile("([-+]?)(0|(?:" + NUMBER + "(?:ns|[uµμ]s|ms|[smhd])){1,30}"
            + "|P(?:\\d+D)?T(?:-?" + NUMBER + "[HMS]){1,3})");

    /** The server takes any character before the fraction, any two-digit offset, and ignores all from a second T on. */
    private static final Pattern TIME = Pattern.compile(
            "(?is)(\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d)(?:.(\\d{1,9})\\d*)?(?:Z|([-+])(\\d\\d):(\\d\\d))(?:T.*)?");

    @Override
    public Object handleWeirdStringValue(DeserializationContext context, Class<?> type, String text, String failure) {
        if (type == Duration.class) {
            return duration(text);
        }
        if (type == Instant.class || type == OffsetDateTime.class) {
            Matcher time = TIME.matcher(text);
            if (time.matches()) {
                return type == Instant.class ? time(time).toInstant() : time(time);
            }
        }
        return type == UUID.class ? uuid(text) : NOT_HANDLED;
    }

    private static Object duration(String text) {
        Matcher whole = DURATION.matcher(text);
        if (!whole.matches()) {
            return NOT_HANDLED;
        }
        BigDecimal seconds = TERM.matcher(whole.group(2))
                .results()
                .map(term -> new BigDecimal(term.group(1) + term.group(2)).multiply(secondsIn(term.group(3))))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        if (seconds.toBigInteger().bitLength() >= Long.SIZE) {
            return NOT_HANDLED;
        }
        Duration sum = Duration.ofSeconds(
                seconds.longValue(),
                seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
        return whole.group(1).equals("-") ? sum.negated() : sum;
    }

    private static BigDecimal secondsIn(String unit) {
        return new BigDecimal(
                switch (unit.toLowerCase(Locale.ROOT)) {
                    case "d" -> "86400";
                    case "h" -> "3600";
                    case "m" -> "60";
                    case "s" -> "1";
                    case "ms" -> "1e-3";
                    case "ns" -> "1e-9";
                    default -> "1e-6";
                });
    }

    private static OffsetDateTime time(Matcher time) {
        LocalDateTime local = LocalDateTime.parse(time.group(1) + "." + Objects.requireNonNullElse(time.group(2), "0"));
        int offset = time.group(3) == null
                ? 0
                : Integer.parseInt(time.group(3) + time.group(4)) * 3600
                        + Integer.parseInt(time.group(3) + time.group(5)) * 60;
        return Math.abs(offset) <= ZoneOffset.MAX.getTotalSeconds()
                ? local.atOffset(ZoneOffset.ofTotalSeconds(offset))
                : local.minusSeconds(offset).atOffset(ZoneOffset.UTC);
    }

    /** To the server, each hyphen is optional. */
    private static Object uuid(String text) {
        String digits = text.replace("-", "");
        return digits.matches("\\p{XDigit}{32}")
                ? new UUID(HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32))
                : NOT_HANDLED;
    }
}
