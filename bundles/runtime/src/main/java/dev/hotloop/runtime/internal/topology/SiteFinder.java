package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.http.Access;
import dev.hotloop.runtime.internal.http.KubeconfigException;
import dev.hotloop.runtime.internal.http.Reply;
import dev.hotloop.runtime.internal.http.Server;
import dev.hotloop.runtime.internal.support.Backoff;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Asks until it knows whether the server is kcp or a plain cluster, and says meanwhile what is in the way. */
public final class SiteFinder {
    private static final Backoff RETRY = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(3));

    private final Server server;
    private final Supplier<Access> access;
    private final String provider;
    private volatile String problem = "The first answer of the server is awaited.";

    /** @param access may throw {@link KubeconfigException} */
    public SiteFinder(Server server, Supplier<Access> access, String provider) {
        this.server = server;
        this.access = access;
        this.provider = provider;
    }

    String problem() {
        return problem;
    }

    Site find() throws InterruptedException {
        for (int failures = 1; ; failures++) {
            Duration asked = Duration.ZERO;
            try {
                return ask(access.get());
            } catch (Server.Refusal refusal) {
                problem = Troubles.ofProvider(
                        provider, refusal.reply().status(), refusal.reply().message());
                asked = refusal.reply().retryAfter();
            } catch (KubeconfigException | IOException e) {
                problem = Troubles.sentence(String.valueOf(e.getMessage()));
            }
            Thread.sleep(Math.max(asked.toMillis(), RETRY.after(failures).toMillis()));
        }
    }

    private Site ask(Access to) throws IOException {
        Site kcp = new Site(to.base(), false, provider, "default");
        Reply answer = server.send("GET", kcp.direct(provider) + "/apis/apis.kcp.io/v1alpha1", null);
        if (answer.ok()) {
            return kcp;
        }
        if (answer.status() == 403 || answer.status() == 404) {
            Reply discovery = server.send("GET", to.server() + "/apis", null);
            List<String> groups = discovery
                    .json()
                    .path("groups")
                    .valueStream()
                    .map(group -> group.path("name").asString(""))
                    .toList();
            // kcp has no Deployments, unless a workspace binds them from somewhere.
            if (groups.contains("apps") && (to.server().equals(to.base()) || !groups.contains("apis.kcp.io"))) {
                return new Site(to.server(), true, Site.ONLY, to.namespace());
            }
        }
        throw new Server.Refusal(answer);
    }
}
