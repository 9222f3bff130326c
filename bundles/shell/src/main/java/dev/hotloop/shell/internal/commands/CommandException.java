package dev.hotloop.shell.internal.commands;

/** Ends a command with one line for the user and an exit status. The line is empty if the command has printed its outcome. */
public final class CommandException extends RuntimeException {
    public static final int FAILED = 1;
    public static final int USAGE = 2;
    /** Of {@code plan} alone, which therefore answers misuse with {@link #FAILED}. */
    public static final int CHANGES = 2;

    private final int status;

    public CommandException(int status, String message) {
        super(message);
        this.status = status;
    }

    public boolean isPrinted() {
        return "".equals(getMessage());
    }

    public int status() {
        return status;
    }
}
