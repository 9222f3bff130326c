package dev.hotloop.shell.internal;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;

import dev.hotloop.shell.internal.commands.Client;
import dev.hotloop.shell.internal.text.JsonText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** One line of JSON for each event. The file is opened anew each time, so it can be rotated by moving it. Thread-safe. */
record AuditLog(Path file, Clock clock) {
    private static final int FORMAT = 1;

    record Entry(int version, Instant time, String who, String via, String command, String event, String message) {}

    /** @param event {@code started}, and later {@code succeeded}, {@code failed} or {@code interrupted} */
    synchronized void write(Client client, Line line, String event, String message) throws IOException {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        Entry entry = new Entry(FORMAT, now, client.who(), client.via(), withoutSecrets(line.text()), event, message);
        Files.createDirectories(file.getParent());
        Files.writeString(file, JsonText.oneLine(entry) + "\n", CREATE, APPEND, SYNC);
    }

    /** An address may have a password before its host, or a signature in its query. */
    private static String withoutSecrets(String command) {
        return command.replaceAll("(?<=://)[^/\\s]*@", "***@").replaceAll("(://[^?\\s]*\\?)\\S+", "$1***");
    }
}
