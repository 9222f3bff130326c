package dev.hotloop.shell.internal.commands;

import java.util.List;
import java.util.Map;

/** A command's output, both as data for {@code -o json} and as lines of text. */
record Report(Object data, List<String> lines) {
    static Report of(String message) {
        return new Report(Map.of("message", message), List.of(message));
    }
}
