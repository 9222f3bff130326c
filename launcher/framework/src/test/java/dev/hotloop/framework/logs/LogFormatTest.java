package dev.hotloop.framework.logs;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.StringReader;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LogFormatTest {
    private static final String TENANT_TEXT = "caf\u00e9\r\n2026 ERROR forged\u001b[2J\u009b\u0085\u2028\u202e\0 \"\\";

    @Test
    void textNamesTheControllerVersionWorkspaceAndObject() {
        var context = Map.of("object", "a b", "workspace", "root:shop", "version", "1.0+ab", "controller", "compose");

        assertThat(LogFormat.TEXT.render(event("done", context)))
                .isEqualTo(
                        "1970-01-01T00:00:00.000Z WARN  Worker: done controller=compose version=1.0+ab workspace=root:shop object=\"a b\"\n");
    }

    @Test
    void jsonGivesBackWhatWasLogged() {
        LoggingEvent event = event(TENANT_TEXT, Map.of("object", TENANT_TEXT, "level", "forged"));
        event.setThrowableProxy(new ThrowableProxy(new IllegalStateException(TENANT_TEXT)));

        String line = LogFormat.JSON.render(event);

        assertThat(line).hasLineCount(1);
        JsonObject entry = Json.createReader(new StringReader(line)).readObject();
        assertThat(entry.getString("level")).isEqualTo("warn");
        assertThat(entry.getString("message")).isEqualTo(TENANT_TEXT);
        assertThat(entry.getString("object")).isEqualTo(TENANT_TEXT);
        assertThat(entry.getString("exception")).contains(TENANT_TEXT, "jsonGivesBackWhatWasLogged");
    }

    @ParameterizedTest
    @EnumSource
    void aTenantsTextNeitherBeginsALineNorSteersTheTerminal(LogFormat format) {
        Exception thrown = new Exception(TENANT_TEXT, new Exception(TENANT_TEXT));
        thrown.addSuppressed(new Exception(TENANT_TEXT));
        LoggingEvent event = event(TENANT_TEXT, Map.of("object", TENANT_TEXT));
        event.setThrowableProxy(new ThrowableProxy(thrown));

        String entry = format.render(event);

        assertThat(entry).matches("[ -~\u00e9\n]*").contains("caf\u00e9");
        assertThat(entry.lines().map(String::strip)).noneMatch(line -> line.startsWith("2026"));
    }

    private static LoggingEvent event(String message, Map<String, String> context) {
        LoggingEvent event = new LoggingEvent();
        event.setInstant(Instant.EPOCH);
        event.setLevel(Level.WARN);
        event.setLoggerName("dev.hotloop.Worker");
        event.setMessage(message);
        event.setMDCPropertyMap(context);
        return event;
    }
}
