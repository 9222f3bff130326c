package dev.hotloop.shell.internal.commands;

import java.util.List;
import java.util.Map;

/** What a command has to say, once as data for {@code -o json} and once as lines for people. */
record Report(Object data, List<String> lines) {
    static Report of(String message) {
        return new Report(Map.of("message", message), List.of(message));
    }
}
