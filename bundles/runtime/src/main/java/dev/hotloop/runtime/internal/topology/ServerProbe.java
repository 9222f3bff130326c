package dev.hotloop.runtime.internal.topology;

import dev.hotloop.connection.Access;
import dev.hotloop.connection.KubeconfigException;
import dev.hotloop.connection.ServerKind;
import dev.hotloop.runtime.internal.support.Backoff;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Asks until it knows whether the server is kcp or a plain cluster, and says meanwhile what is in the way. */
public final class ServerProbe {
    private static final Backoff RETRY = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(3));

    private final Server server;
    private final Supplier<Access> access;
    private final String provider;
    private volatile String problem = "The first answer of the server is awaited.";

    /** @param access may throw {@link KubeconfigException} */
    public ServerProbe(Server server, Supplier<Access> access, String provider) {
        this.server = server;
        this.access = access;
        this.provider = provider;
    }

    String problem() {
        return problem;
    }

    ServerInfo find() throws InterruptedException {
        for (int failures = 1; ; failures++) {
            Duration asked = Duration.ZERO;
            try {
                return ask(access.get());
            } catch (Server.Refusal refusal) {
                problem = ProblemMessages.ofProvider(
                        provider, refusal.reply().status(), refusal.reply().message());
                asked = refusal.reply().retryAfter();
            } catch (KubeconfigException | IOException e) {
                problem = ProblemMessages.sentence(String.valueOf(e.getMessage()));
            }
            Thread.sleep(Math.max(asked.toMillis(), RETRY.after(failures).toMillis()));
        }
    }

    private ServerInfo ask(Access to) throws IOException {
        List<Reply> replies = new ArrayList<>();
        ServerKind kind = ServerKind.detect(to, List.of(provider), url -> {
            Reply reply = server.send("GET", url, null);
            replies.add(reply);
            return ServerKind.Answer.of(reply.status(), reply.body());
        });
        return switch (kind) {
            case KCP -> new ServerInfo(to.base(), false, provider, "default");
            case KUBERNETES -> new ServerInfo(to.server(), true, ServerInfo.PLAIN_WORKSPACE, to.namespace());
            case UNKNOWN -> throw new Server.Refusal(replies.get(0));
        };
    }
}
