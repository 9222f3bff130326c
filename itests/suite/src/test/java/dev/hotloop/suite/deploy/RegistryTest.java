package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * An operator's way with the real tools: {@code oras} pushes to a {@code docker-registry} that wants a password, and
 * {@code kubectl} applies a Release on plain Kubernetes. The test starts its own registry, and fails if a tool is missing.
 */
@Tag("full")
class RegistryTest {
    private static final String PASSWORD = "pass:word";
    /** The password, as bcrypt. */
    private static final String HTPASSWD = "ci:$2b$04$p7lSufqNC2oiZkq.ad8Ucent3MLclxvFOlT1DuJ3sHr.FyePL66bO\n";

    @TempDir
    Path folder;

    Path kubeconfig;

    @Test
    void aJarThatOrasPushedIsDeployedAndReleased() throws Exception {
        for (String tool : new String[] {"oras", "docker-registry", "kubectl"}) {
            try (Program found = Program.start(folder, "sh", "-c", "command -v " + tool)) {
                assertThat(found.process().waitFor())
                        .as("%s is on the PATH; .ci/run shows how to install it", tool)
                        .isZero();
            }
        }
        Path one = StamperJar.labelled("one").writeTo(folder);
        Path two = StamperJar.labelled("two").writeTo(folder);
        byte[] noise = new byte[2 << 20];
        new Random(1).nextBytes(noise);
        Path huge = StamperJar.labelled("huge").entry("noise", noise).writeTo(folder);
        Operator operator = new Operator(folder.resolve("home"));
        // With an entry in the file, oras does not look for the machine's own store of credentials.
        Path config = Files.writeString(
                Files.createDirectories(folder.resolve("docker")).resolve("config.json"),
                "{\"auths\": {\"other.example\": {}}}");

        try (Program registry = registry();
                Sandbox sandbox = Sandbox.in(folder.resolve("sandbox"))
                        .backend(Backend.KUBE)
                        .start()) {
            String address = addressOf(registry);
            String repository = address + "/team/stamper";
            run("oras", "login", "--plain-http", "--username", "ci", "--password", PASSWORD, address);
            for (String label : new String[] {"one", "two", "huge"}) {
                run("oras", "push", "--plain-http", repository + ":" + label, label + ".jar");
            }
            kubeconfig = sandbox.plainKubeconfig().orElseThrow();
            run(
                    Program.HOTLOOP,
                    "install",
                    "--kubeconfig",
                    kubeconfig,
                    "--output",
                    "host.kubeconfig",
                    StamperJar.manifests(folder));
            Files.writeString(
                    Files.createDirectories(operator.home().resolve("etc")).resolve("hotloop.deployer.cfg"),
                    "sources = https://other.example/, oci://" + address
                            + "/team/\njarMegabytes = 1\nprobationSeconds = 0\n");

            try (Program host = start(
                    Program.HOTLOOP,
                    "run",
                    "--home",
                    operator.home(),
                    "--kubeconfig",
                    "host.kubeconfig",
                    "--feature",
                    "base")) {
                host.awaitOutput("hotloop ready");
                assertThat(operator.runs("deploy", "oci://" + repository + ":one"))
                        .contains("Deployed stamper 1.0.0.one");
                assertThat(operator.isRefused("deploy", "oci://" + repository + ":absent"))
                        .contains("no such artifact");

                Files.writeString(config, "{}");
                assertThat(operator.isRefused("deploy", "oci://" + repository + ":two"))
                        .contains("HTTP 401", config.toString());
                useCredentialHelper(config, address);

                release(repository + ":huge", huge);
                awaitRelease("False +Failed .*larger than 1 MiB");
                release(repository + ":two", one);
                awaitRelease("False +Failed .*has the SHA-256 " + ReleaseTest.sha256(two));
                assertThat(operator.controller("stamper").path("version").asString())
                        .startsWith("1.0.0.one");

                release(repository + ":two", two);
                kubectl("wait", "--for=condition=Ready", "release/stamper", "--timeout=120s");
                awaitRelease("stamper +test.stamper +1.0.0.two\\S+ +True +Released +1 +1 ");

                registry.close();
                release(repository + ":one", one);
                awaitRelease("False +FetchFailed .*Connection refused");
                assertThat(operator.controller("stamper").path("version").asString())
                        .startsWith("1.0.0.two");
                assertThat(host.output()).doesNotContain(PASSWORD, "Basic ");
            }
        }
    }

    Program registry() throws IOException {
        Files.writeString(folder.resolve("htpasswd"), HTPASSWD);
        Files.writeString(folder.resolve("registry.yaml"), """
                version: 0.1
                storage: {filesystem: {rootdirectory: '%s'}}
                http: {addr: '127.0.0.1:0'}
                auth: {htpasswd: {realm: test, path: htpasswd}}
                """.formatted(folder.resolve("storage")));
        return start("docker-registry", "serve", "registry.yaml");
    }

    static String addressOf(Program registry) throws IOException {
        Pattern listening = Pattern.compile("listening on (127\\.0\\.0\\.1:\\d+)\"");
        eventually(() -> assertThat(registry.output()).containsPattern(listening));
        Matcher line = listening.matcher(registry.output());
        return line.results().findFirst().orElseThrow().group(1);
    }

    void useCredentialHelper(Path config, String address) throws IOException {
        Path helper = Files.writeString(
                folder.resolve("docker-credential-test"),
                "#!/bin/sh\ncat >/dev/null\necho '{\"Username\": \"ci\", \"Secret\": \"" + PASSWORD + "\"}'\n");
        Files.setPosixFilePermissions(helper, PosixFilePermissions.fromString("rwx------"));
        Files.writeString(config, "{\"credHelpers\": {\"" + address + "\": \"test\"}}");
    }

    void release(String reference, Path hashed) throws Exception {
        Files.writeString(folder.resolve("release.yaml"), """
                apiVersion: hotloop.dev/v1alpha1
                kind: Release
                metadata: {name: stamper}
                spec: {source: 'oci://%s', sha256: '%s'}
                """.formatted(reference, ReleaseTest.sha256(hashed)));
        kubectl("apply", "-f", "release.yaml");
    }

    void awaitRelease(String columns) {
        eventually(() -> assertThat(kubectl("get", "releases", "-o", "wide")).containsPattern(columns));
    }

    String kubectl(Object... words) throws Exception {
        return run(Stream.concat(
                        Stream.of("kubectl", "--kubeconfig", kubeconfig, "--cache-dir", "cache"), Stream.of(words))
                .toArray());
    }

    String run(Object... words) throws Exception {
        return start(words).endsWith(0);
    }

    Program start(Object... words) throws IOException {
        return Program.start(
                folder,
                Map.of(
                        "DOCKER_CONFIG",
                        folder.resolve("docker").toString(),
                        "PATH",
                        System.getenv("PATH") + ":" + folder,
                        "HOTLOOP_JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1"),
                words);
    }
}
