package dev.hotloop.shell.internal.commands;

import java.util.List;
import java.util.Map;

/** A command's output, both as data for {@code -o json} and as lines of text. */
record Report(Object data, List<String> lines) {
    private static final Report PRINTED = new Report(Map.of(), List.of());

    /** For a command that has printed its own output. */
    static Report printed(int status) {
        if (status != 0) {
            throw new CommandException(status, "");
        }
        return PRINTED;
    }

    @SuppressWarnings("ReferenceEquality") // Another report may be empty too.
    boolean isPrinted() {
        return this == PRINTED;
    }

    static Report of(String message) {
        return new Report(Map.of("message", message), List.of(message));
    }
}
