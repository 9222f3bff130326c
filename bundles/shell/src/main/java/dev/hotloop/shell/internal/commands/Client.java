package dev.hotloop.shell.internal.commands;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The user of a shell session. Its consumers may be called from any thread, and do not fail when it has disconnected.
 *
 * @param who the local user, or the holder of the SSH key
 * @param via {@code local}, or {@code ssh} and the address
 * @param directory what relative paths start from
 * @param resume receives the command with which to ask for the outcome if the shell restarts first
 * @param colours whether {@code out} leads straight to a terminal that shows colours
 * @param connected whether the user is still there
 */
public record Client(
        String who,
        String via,
        Path directory,
        Consumer<String> out,
        Consumer<String> err,
        Consumer<List<String>> resume,
        boolean colours,
        BooleanSupplier connected) {

    /** The name under which a Gogo session holds its client. */
    public static final String VARIABLE = ".hotloop.client";

    public Client withoutColours() {
        return new Client(who, via, directory, out, err, resume, false, connected);
    }
}
