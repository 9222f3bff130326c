package dev.hotloop.shell.internal.commands;

/** Ends a command with one line for the user and an exit status. */
public final class CommandException extends RuntimeException {
    public static final int FAILED = 1;
    public static final int USAGE = 2;

    private final int status;

    public CommandException(int status, String message) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
