package dev.hotloop.sandbox.internal.kcp;

import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.internal.Access;
import dev.hotloop.sandbox.internal.Lifetime;
import dev.hotloop.sandbox.internal.Ports;
import dev.hotloop.sandbox.internal.SandboxDirectory;
import dev.hotloop.sandbox.internal.ServerProcess;
import dev.hotloop.sandbox.internal.Servers;
import dev.hotloop.sandbox.internal.Unavailable;
import dev.hotloop.sandbox.internal.UserEnvironment;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A single-shard kcp with its embedded etcd. */
public record Kcp(Path program, String origin) implements Servers {
    private static final String REMEDY = "put kcp " + KcpRelease.VERSION + " on PATH";

    /** Looks on PATH, then in the user's cache, then downloads the release into the cache. */
    public static Kcp find(UserEnvironment user, Consumer<String> progress) throws Unavailable, InterruptedException {
        return find(user, progress, KcpRelease.official());
    }

    static Kcp find(UserEnvironment user, Consumer<String> progress, KcpRelease release)
            throws Unavailable, InterruptedException {
        Optional<Path> onPath = user.onPath("kcp");
        if (onPath.isPresent()) {
            return new Kcp(onPath.get(), "found " + onPath.get() + " on PATH");
        }
        Path cached = user.cache().resolve("kcp-" + KcpRelease.VERSION).resolve("kcp");
        if (UserEnvironment.isProgram(cached)) {
            return new Kcp(cached, "found " + cached);
        }
        if (user.variable("HOTLOOP_NO_DOWNLOAD")
                .filter(value -> !value.equals("0"))
                .isPresent()) {
            throw new Unavailable("kcp is not on PATH and HOTLOOP_NO_DOWNLOAD is set", REMEDY);
        }
        try {
            progress.accept("kcp is not on PATH; downloading " + release.archive());
            release.install(cached, progress);
            return new Kcp(cached, "downloaded to " + cached);
        } catch (IOException e) {
            throw new Unavailable("kcp is not on PATH and its download failed: " + e.getMessage(), REMEDY);
        }
    }

    @Override
    public void start(SandboxDirectory directory, Lifetime lifetime) throws IOException, InterruptedException {
        Path data = directory.dataOf(Backend.KCP);
        Access admin =
                new Access(directory.lastingPort("server"), data.resolve("apiserver.crt"), directory.adminToken());
        // kcp's own admin gets a new token at each start. This one has the same group and keeps its token.
        Path tokens = data.resolve("tokens.csv");
        SandboxDirectory.writePrivate(tokens, admin.token() + ",admin,admin,system:kcp:admin\n");
        List<String> command = List.of(
                program.toString(),
                "start",
                "--root-directory=" + data,
                "--bind-address=" + Ports.HOST,
                "--secure-port=" + admin.port(),
                "--embedded-etcd-client-port=" + Ports.free(),
                "--embedded-etcd-peer-port=" + Ports.free(),
                "--token-auth-file=" + tokens);
        ServerProcess kcp =
                lifetime.own(ServerProcess.start("kcp", command, Duration.ofSeconds(8), directory, lifetime));
        kcp.await(() -> admin.answers("/readyz")
                && admin.answers("/clusters/root/apis/tenancy.kcp.io/v1alpha1/workspacetypes/universal"));
        admin.writeKubeconfig(directory.kubeconfig(), "root", "/clusters/root");
    }
}
