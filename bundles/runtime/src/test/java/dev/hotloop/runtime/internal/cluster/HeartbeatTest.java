package dev.hotloop.runtime.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HeartbeatTest {
    private static final int SILENT = 0;

    Heartbeat heartbeat;

    @Test
    void twoFailuresInARowAreSilenceAndAnyAnswerEndsIt() throws Exception {
        List<Integer> answers = List.of(SILENT, 200, SILENT, SILENT, SILENT, 403);
        List<String> beforeEach = new ArrayList<>();
        CompletableFuture<List<String>> seen = new CompletableFuture<>();
        Server server = new Server() {
            @Override
            public Reply send(String method, String url, byte[] body) throws IOException {
                int question = beforeEach.size();
                beforeEach.add(heartbeat.silence());
                if (question == answers.size()) {
                    seen.complete(List.copyOf(beforeEach));
                }
                if (question >= answers.size() || answers.get(question) == SILENT) {
                    throw new IOException("silent");
                }
                return new Reply(answers.get(question), new byte[0], Duration.ZERO);
            }

            @Override
            public InputStream stream(String url, Duration lasts) {
                throw new UnsupportedOperationException();
            }
        };

        heartbeat = new Heartbeat("fleet", server, "https://fleet.invalid", Duration.ofMillis(5));
        try {
            heartbeat.start();
            assertThat(seen.get(1, TimeUnit.MINUTES)).containsExactly("", "", "", "", "silent", "silent", "");
        } finally {
            heartbeat.close();
        }
    }
}
