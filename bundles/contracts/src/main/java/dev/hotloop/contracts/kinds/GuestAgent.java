package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.OmitEmpty;
import org.jspecify.annotations.Nullable;

/** The agent that runs in a guest. The file is inside the guest. */
public record GuestAgent(
        @Default("/etc/atirc/atirc.env") @OmitEmpty @Nullable
        String envFile) implements GuestAgentWithers {
    public static final GuestAgent EMPTY = GuestAgentWithers.empty();
}
