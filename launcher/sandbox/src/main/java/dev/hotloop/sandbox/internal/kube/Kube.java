package dev.hotloop.sandbox.internal.kube;

import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.internal.Access;
import dev.hotloop.sandbox.internal.Lifetime;
import dev.hotloop.sandbox.internal.Ports;
import dev.hotloop.sandbox.internal.SandboxDirectory;
import dev.hotloop.sandbox.internal.ServerProcess;
import dev.hotloop.sandbox.internal.Servers;
import dev.hotloop.sandbox.internal.Tls;
import dev.hotloop.sandbox.internal.front.Front;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** etcd, kube-apiserver and kube-controller-manager, with the workspace front in this JVM. */
public record Kube(Programs programs) implements Servers {
    @Override
    public String origin() {
        return programs.origin();
    }

    @Override
    public void start(SandboxDirectory directory, Lifetime lifetime) throws IOException, InterruptedException {
        Path data = directory.dataOf(Backend.KUBE);
        Path certificate = data.resolve("apiserver.crt");
        Path signingKey = signingKey(data);
        Access server = new Access(directory.lastingPort("plain"), certificate, directory.adminToken());
        String etcdUrl = "http://" + Ports.HOST + ":" + Ports.free();

        ServerProcess etcd = lifetime.own(
                ServerProcess.start("etcd", etcd(data, etcdUrl), Duration.ofSeconds(5), directory, lifetime));
        // The API server gets no grace: it holds no state, and would wait a minute for open watches.
        ServerProcess apiServer = lifetime.own(ServerProcess.start(
                "kube-apiserver", apiServer(data, etcdUrl, server, signingKey), Duration.ZERO, directory, lifetime));
        apiServer.await(() -> {
            etcd.requireRunning();
            return server.answers("/readyz");
        });
        server.writeKubeconfig(directory.plainKubeconfig(), "plain", "");

        ControllerManager controllers = lifetime.own(
                new ControllerManager(programs.controllerManager(), signingKey, certificate, directory, lifetime));
        Access front = new Access(directory.lastingPort("server"), certificate, server.token());
        Front.start(
                directory.plainKubeconfig(),
                front,
                Tls.serving(certificate, data.resolve("apiserver.key")),
                controllers::restartSoon,
                lifetime);
        controllers.restartSoon();
        front.writeKubeconfig(directory.kubeconfig(), "root", "/clusters/root");
    }

    private List<String> etcd(Path data, String url) {
        String peer = "http://" + Ports.HOST + ":" + Ports.free();
        return List.of(
                programs.etcd().toString(),
                "--data-dir=" + data.resolve("etcd"),
                "--listen-client-urls=" + url,
                "--advertise-client-urls=" + url,
                "--listen-peer-urls=" + peer,
                "--initial-advertise-peer-urls=" + peer,
                "--initial-cluster=default=" + peer);
    }

    private List<String> apiServer(Path data, String etcdUrl, Access server, Path signingKey) throws IOException {
        Path tokens = data.resolve("tokens.csv");
        SandboxDirectory.writePrivate(tokens, server.token() + ",admin,admin,system:masters\n");
        return List.of(
                programs.apiServer().toString(),
                "--etcd-servers=" + etcdUrl,
                "--bind-address=" + Ports.HOST,
                "--advertise-address=" + Ports.HOST,
                "--secure-port=" + server.port(),
                "--cert-dir=" + data,
                "--token-auth-file=" + tokens,
                "--authorization-mode=RBAC",
                "--service-account-key-file=" + signingKey,
                "--service-account-signing-key-file=" + signingKey,
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-cluster-ip-range=10.0.0.0/24",
                "--endpoint-reconciler-type=none",
                "--enable-priority-and-fairness=false",
                "--profiling=false",
                // With this gate on, even a plain watch needs a newer etcd than conda-forge and Debian have.
                "--feature-gates=WatchList=false");
    }

    /** Kept from one start to the next, so that service account tokens stay valid. */
    private static Path signingKey(Path data) throws IOException {
        Path file = data.resolve("service-accounts.key");
        if (!Files.exists(file)) {
            SandboxDirectory.writePrivate(file, Tls.newPrivateKey());
        }
        return file;
    }
}
