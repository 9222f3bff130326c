package dev.hotloop.runtime.admin;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a controller, or one version of it, is doing. */
public enum State {
    RUNNING,
    /** It lacks something that may yet come: its code, the server, an export, a kind or a permission. */
    WAITING,
    /** It is switched off in every workspace. */
    DISABLED,
    /** It could not be registered. */
    FAILED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
