package dev.hotloop.shell.internal.commands;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * The other end of a shell. Its consumers may be called from any thread, and do not fail when it has gone away.
 *
 * @param who as the operating system or an SSH key vouches for it
 * @param via {@code local}, or {@code ssh} and the address
 * @param directory what relative paths start from
 * @param resume is given the command that tells the outcome, should the shell restart before it can
 */
public record Client(
        String who,
        String via,
        Path directory,
        Consumer<String> out,
        Consumer<String> err,
        Consumer<List<String>> resume) {

    /** The name under which a Gogo session holds its client. */
    public static final String VARIABLE = ".hotloop.client";
}
