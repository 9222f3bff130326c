package dev.hotloop.framework.logs;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.StackTraceElementProxy;
import dev.hotloop.host.Escapes;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a log entry looks like. Messages, context and exceptions may all hold a tenant's text, so every character that
 * could end a line or control a terminal is written as an escape.
 */
public enum LogFormat {
    /** Time, level, logger, message and {@code key=value} pairs on one line. A stack trace follows, indented. */
    TEXT,
    /** One object per line. */
    JSON;

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final List<String> FIRST_KEYS = List.of("controller", "version", "workspace", "object");

    String render(ILoggingEvent event) {
        return this == TEXT ? text(event) : json(event);
    }

    private static String text(ILoggingEvent event) {
        String logger = event.getLoggerName();
        StringBuilder line = new StringBuilder(Escapes.line(String.format(
                "%s %-5s %s: %s",
                TIME.format(event.getInstant()),
                event.getLevel(),
                logger.substring(logger.lastIndexOf('.') + 1),
                event.getFormattedMessage())));
        context(event)
                .forEach((key, value) ->
                        line.append(' ').append(word(key)).append('=').append(word(value)));
        trace(event).forEach(part -> line.append("\n    ").append(Escapes.line(part)));
        return line.append('\n').toString();
    }

    private static String json(ILoggingEvent event) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("time", TIME.format(event.getInstant()));
        fields.put("level", event.getLevel().toString().toLowerCase(Locale.ROOT));
        fields.put("logger", event.getLoggerName());
        fields.put("message", String.valueOf(event.getFormattedMessage()));
        if (event.getThrowableProxy() != null) {
            fields.put("exception", String.join("\n", trace(event)));
        }
        context(event).forEach(fields::putIfAbsent);
        return fields.entrySet().stream()
                .map(field -> quoted(field.getKey()) + ":" + quoted(field.getValue()))
                .collect(Collectors.joining(",", "{", "}\n"));
    }

    /** The MDC, then the entry's own pairs. */
    private static Map<String, String> context(ILoggingEvent event) {
        Map<String, String> mdc = new TreeMap<>(event.getMDCPropertyMap());
        mdc.values().removeIf(value -> value == null || value.isEmpty());
        Map<String, String> context = new LinkedHashMap<>();
        FIRST_KEYS.stream().filter(mdc::containsKey).forEach(key -> context.put(key, mdc.get(key)));
        context.putAll(mdc);
        if (event.getKeyValuePairs() != null) {
            event.getKeyValuePairs().forEach(pair -> context.putIfAbsent(pair.key, String.valueOf(pair.value)));
        }
        return context;
    }

    private static List<String> trace(ILoggingEvent event) {
        List<String> lines = new ArrayList<>();
        if (event.getThrowableProxy() != null) {
            trace("", event.getThrowableProxy(), lines);
        }
        return lines;
    }

    private static void trace(String role, IThrowableProxy thrown, List<String> lines) {
        lines.add(role + thrown.getClassName() + (thrown.getMessage() == null ? "" : ": " + thrown.getMessage()));
        StackTraceElementProxy[] frames = thrown.getStackTraceElementProxyArray();
        for (int i = 0; i < frames.length - thrown.getCommonFrames(); i++) {
            lines.add("  " + frames[i]);
        }
        for (IThrowableProxy suppressed : thrown.getSuppressed()) {
            trace("Suppressed: ", suppressed, lines);
        }
        if (thrown.getCause() != null) {
            trace("Caused by: ", thrown.getCause(), lines);
        }
    }

    /** Quoted if it could be read as more than one value. */
    private static String word(String text) {
        boolean plain = text.chars().allMatch(c -> c > ' ' && c < 0x7f && c != '"' && c != '=' && c != '\\');
        return plain ? text : quoted(text);
    }

    /** A JSON string. */
    private static String quoted(String text) {
        return '"' + Escapes.line(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }
}
