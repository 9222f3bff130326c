package dev.hotloop.runtime.internal.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MembershipTest {
    private Instant now = Instant.EPOCH;
    private boolean repliesAreLost;

    @Test
    void aShorterLeaseHoldsEvenIfTheReplyToItIsLost() {
        InstantSource time = () -> now;
        ServerInfo serverInfo = new ServerInfo("http://server.invalid", true, ServerInfo.PLAIN_WORKSPACE, "default");
        Membership membership = new Membership(
                new CoordinationStore(new Echo(), () -> serverInfo, "group"), time.withZone(ZoneOffset.UTC), "me", "");
        membership.publish(Duration.ofHours(6), Offer.NOTHING, Map.of());

        repliesAreLost = true;
        assertThatThrownBy(() -> membership.publish(Duration.ofHours(1), Offer.NOTHING, Map.of()))
                .isInstanceOf(ApiException.Unavailable.class);

        assertThat(membership.valid()).isTrue();
        now = now.plus(Duration.ofHours(1));
        assertThat(membership.valid()).isFalse();
    }

    private final class Echo implements Server {
        @Override
        public Reply send(String method, String url, byte[] body) throws IOException {
            if (repliesAreLost) {
                throw new IOException("cut");
            }
            return new Reply(200, body, Duration.ZERO);
        }

        @Override
        public InputStream stream(String url, Duration lasts) {
            throw new UnsupportedOperationException();
        }
    }
}
