package dev.hotloop.install;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The message is one line that names the cause and the remedy. Running the same step again is always safe. */
public final class InstallException extends RuntimeException {
    public InstallException(String message) {
        this(message, null);
    }

    public InstallException(String message, @Nullable Throwable cause) {
        super(message.replaceAll("\\s*\\R\\s*", " "), cause);
    }

    static InstallException refusedByServer(JsonNode object, Reply reply) {
        return new InstallException("nothing was changed, because the server refuses " + Documents.title(object) + ": "
                + reply.message() + "; correct what it names");
    }
}
