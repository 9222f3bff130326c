package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.Matches;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Range;
import org.jspecify.annotations.Nullable;

/** A port of the guest that is reachable from outside. */
public record Tunnel(
        @Matches("^[a-z0-9]([a-z0-9-]{0,30}[a-z0-9])?$") String tag,
        @Range(min = 1, max = 65535) long port,
        @OmitEmpty @Nullable String server,
        @Nullable Shell shell,

        @Default("opentunnel") @OneOf(Transport.class) @OmitEmpty @Nullable
        String transport)
        implements TunnelWithers {
    public static Tunnel of(String tag, long port) {
        return TunnelWithers.empty().withTag(tag).withPort(port);
    }

    public record Shell(
            @Default("/etc/wootty/wootty.env") @OmitEmpty @Nullable
            String envFile) implements TunnelShellWithers {
        public static final Shell EMPTY = TunnelShellWithers.empty();
    }

    public static final class Transport {
        public static final String OPENTUNNEL = "opentunnel";
        public static final String WEBRTC = "webrtc";

        private Transport() {}
    }
}
