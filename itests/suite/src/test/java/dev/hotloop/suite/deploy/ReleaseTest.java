package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.hotloop.runtime.Json;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Releases on hosts in this JVM, whose jars come from a web server on loopback. */
class ReleaseTest {
    private static final String RELEASES = "/apis/hotloop.dev/v1alpha1/releases";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().features("base").exports("notes");

    @TempDir
    static Path jars;

    static List<Workspace> tenants;

    final List<String> requested = new CopyOnWriteArrayList<>();
    HttpServer web;
    volatile boolean down;

    @BeforeAll
    static void install() throws Exception {
        hotloop.install(StamperJar.manifests(jars));
        tenants = hotloop.workspaces(3);
        tenants.forEach(tenant -> tenant.create(Note.of("note", 0)));
        StamperJar.labelled("one").writeTo(jars);
        StamperJar.labelled("two").writeTo(jars);
        StamperJar.labelled("bad").fault("reconcile-throws").writeTo(jars);
        StamperJar.labelled("slow").fault("activation-hangs").writeTo(jars);
        StamperJar.labelled("stuck").fault("gated").writeTo(jars);
        StamperJar.labelled("late").fault("fails-new").writeTo(jars);
    }

    @BeforeEach
    void serveJars() throws IOException {
        web = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        web.createContext("/jars/", exchange -> {
            try (exchange) {
                String name = exchange.getRequestURI().getPath().substring("/jars/".length());
                requested.add(name);
                exchange.sendResponseHeaders(down ? 503 : 200, 0);
                Files.copy(jars.resolve(name), exchange.getResponseBody());
            }
        });
        web.start();
    }

    @AfterEach
    void stop() {
        web.stop(0);
        hotloop.provider().request("DELETE", RELEASES, null);
    }

    @Test
    void aHostObeysOnlyAnAllowedSourceWithTheRightHash() throws Exception {
        Host host = hotloop.startHost();
        Operator operator = new Operator(host.home());

        apply("stamper", "one", "");
        assertThat(message(await("stamper", "SourceNotAllowed"))).contains("`sources`");
        assertThat(requested).isEmpty();

        allow(host, 0);
        JsonNode released = await("stamper", "Released");
        assertThat(ready(released).path("status").asString()).isEqualTo("True");
        assertThat(released.at("/status/hosts/0/version").asString()).isEqualTo(label("one"));
        assertThat(answers()).containsOnly("one");
        assertThat(operator.isRefused("deploy", jars.resolve("two.jar"))).contains("The Release stamper decides");
        assertThat(operator.isRefused("rollback", "stamper")).contains("The Release stamper decides");

        assertThat(operator.isRefused("deploy", address("two").replace("//", "//me:secret@") + "?signature=secret"))
                .contains("user or password");
        assertThat(operator.home().resolve("log/audit.log"))
                .content()
                .contains("two.jar")
                .doesNotContain("secret");

        apply("stamper", "two", hash("one"), "");
        assertThat(message(await("stamper", "Failed"))).contains("has the SHA-256 " + hash("two"));
        assertThat(answers()).containsOnly("one");
    }

    @Test
    @Tag("full")
    void aJarThatCouldNotReadWhatIsServedIsNotReleased() throws Exception {
        String retyped = Files.readString(jars.resolve("classes/META-INF/hotloop/notes.yaml"))
                .replace("integer", "boolean")
                .replace(".notes.", "-retyped.notes.");
        StamperJar.labelled("retyped")
                .entry("META-INF/hotloop/notes.yaml", retyped.getBytes(UTF_8))
                .writeTo(jars);
        allow(hotloop.startHost(), 0);
        apply("stamper", "one", "");
        await("stamper", "Released");

        apply("stamper", "retyped", "");

        assertThat(message(await("stamper", "Failed"))).contains("spec.number is boolean in the jar");
        assertThat(answers()).containsOnly("one");
    }

    @Test
    @Tag("full")
    void aBadJarStopsInItsFirstWaveOnAllHostsAndIsNotTriedAgain() throws Exception {
        List<Host> hosts = twoHostsOnOne(0);

        apply("stamper", "bad", "");
        JsonNode failed = await("stamper", "Failed");

        assertThat(message(failed)).contains("wave 1", "smudged");
        awaitVersions("one", "one");
        assertThat(answers()).containsOnly("one");
        assertThat(new Operator(hosts.get(0).home())
                        .trace().stream()
                                .filter(line -> line.startsWith("enter bad"))
                                .distinct())
                .as("the objects that it reached")
                .hasSize(1);

        hosts.get(0).restart();
        allow(hosts.get(0), 0);
        allow(hotloop.startHost(), 0);
        awaitVersions("one", "one", "one");
        assertThat(message(release("stamper"))).isEqualTo(message(failed));
        assertThat(requested).filteredOn("bad.jar"::equals).hasSize(2);

        apply("stamper", "two", "");
        JsonNode released = await("stamper", "Released");
        assertThat(released.at("/status/wave").asInt())
                .isGreaterThan(1)
                .isEqualTo(released.at("/status/waves").asInt());
        awaitVersions("two", "two", "two");
        assertThat(answers()).containsOnly("two");
    }

    @Test
    @Tag("full")
    void aHostWithoutTheJarIsNotReadyAndDoesNotTakeOverWithAnOlderOne() throws Exception {
        List<Host> hosts = twoHostsOnOne(0);
        Path oldHome = hosts.get(1).home();
        hosts.get(1).close();
        Files.deleteIfExists(oldHome.resolve(Stamper.TRACE));
        apply("stamper", "two", "");
        await("stamper", "Released");

        down = true;
        hosts.get(0).close();
        Host behind = hotloop.startHost(oldHome);
        allow(behind, 0);
        Host empty = hotloop.startHost();
        allow(empty, 0);
        assertThat(message(await("stamper", "FetchFailed"))).contains("HTTP 503");
        for (Host host : List.of(behind, empty)) {
            eventually(() -> assertThat(host.admin().host().problems()).anyMatch(line -> line.contains(label("two"))));
            assertThat(host.admin().host().ready()).isFalse();
        }

        Host own = hotloop.startHost(hosts.get(0).home());
        allow(own, 0);
        assertThat(answers()).as("from its own copy").containsOnly("two");

        down = false;
        await("stamper", "Released");
        own.close();
        behind.awaitReady();
        empty.awaitReady();
        assertThat(answers()).containsOnly("two");
        assertThat(new Operator(oldHome).trace()).noneMatch(line -> line.startsWith("enter one"));
    }

    @Test
    @Tag("full")
    void noWaveBeginsUntilTheJarHasStartedEverywhereAndAChangeTakesItBack() throws Exception {
        List<Host> hosts = twoHostsOnOne(0);
        Operator active = new Operator(hosts.get(0).home());
        Operator standby = new Operator(hosts.get(1).home());
        active.openGate();

        apply("stamper", "slow", "");
        standby.awaitTrace("hang slow");
        eventually(() -> assertThat(release("stamper").at("/status/hosts").findValuesAsString("state"))
                .contains("Rolling"));
        assertThat(answers()).containsOnly("one");

        apply("stamper", "two", "");
        standby.openGate();
        await("stamper", "Released");
        assertThat(answers()).containsOnly("two");
        assertThat(active.trace()).noneMatch(line -> line.startsWith("enter slow"));
    }

    @Test
    @Tag("full")
    void theWavesBeginAgainIfTheHostThatHasTheWorkEndsInOne() throws Exception {
        List<Host> hosts = twoHostsOnOne(0);
        Map<String, Object> patient =
                Map.of("sources", address("").replace(".jar", ""), "probationSeconds", 0, "hangSeconds", 600);
        hosts.get(0).configure("hotloop.deployer", patient);
        new Operator(hosts.get(1).home()).openGate();

        apply("stamper", "stuck", "");
        new Operator(hosts.get(0).home()).awaitTrace("hang stuck");
        eventually(() -> assertThat(release("stamper").at("/status/hosts").findValuesAsString("wave"))
                .containsExactlyInAnyOrder("0", "1"));
        hosts.get(0).close();
        new Operator(hosts.get(0).home()).openGate();

        assertThat(await("stamper", "Released").at("/status/restarts").asInt()).isEqualTo(1);
        assertThat(answers()).containsOnly("stuck");
    }

    @Test
    @Tag("full")
    void aFailureOnProbationTakesAllHostsBackAndALaterHostGetsTheGoodJar() throws Exception {
        List<Host> hosts = twoHostsOnOne(600);
        apply("stamper", "late", "");
        await("stamper", "Probation");

        Note fresh = tenants.get(0).create(Note.of("fresh", 0));
        assertThat(message(await("stamper", "Failed"))).contains("probation", "blank");
        awaitVersions("one", "one");
        tenants.get(0).delete(fresh);

        Host later = hotloop.startHost();
        allow(later, 600);
        awaitVersions("one", "one", "one");
        hosts.forEach(Host::close);
        later.awaitReady();
        assertThat(answers()).containsOnly("one");
    }

    @Test
    @Tag("full")
    void itPausesNamesACanaryAndLeavesItsJarWhenDeleted() throws Exception {
        List<Host> hosts = twoHostsOnOne(600);
        String canary = ", canary: ['" + tenants.get(1).path() + "']";

        apply("stamper", "two", canary + ", paused: true");
        await("stamper", "Paused");
        assertThat(answers()).containsOnly("one");

        apply("stamper", "two", canary);
        await("stamper", "Probation");
        assertThat(answers()).containsExactly("one", "two", "one");

        apply("stamper", "two", "");
        await("stamper", "Probation");
        awaitVersions("two", "two");
        assertThat(answers()).containsOnly("two");

        apply("second", "one", "");
        assertThat(message(await("second", "Conflict"))).contains("The Release stamper has test.stamper");
        hotloop.provider().request("DELETE", RELEASES + "/second", null);
        hotloop.provider().request("DELETE", RELEASES + "/stamper", null);
        Operator operator = new Operator(hosts.get(0).home());
        assertThat(answers()).containsOnly("two");
        eventually(() -> operator.runs("rollback", "stamper"));
        assertThat(answers()).containsOnly("one");
    }

    @Test
    @Tag("full")
    void aHostWhoseRoleIsOlderThanReleasesWorksAndSaysToInstall() throws Exception {
        FaultProxy proxy = hotloop.proxy();
        Operator operator;
        try (var refused = proxy.inject((Call call) -> call.concerns("releases"), new Fault.Answer(403))) {
            Host host = hotloop.startHost(proxy);
            operator = new Operator(host.home());
            host.awaitReady();
            operator.runs("deploy", address("one"));

            assertThat(answers()).containsOnly("one");
            eventually(() -> assertThat(operator.runs("status")).contains("list Releases", "Run `hotloop install`"));
        }
        eventually(() -> assertThat(operator.runs("status")).doesNotContain("Releases"));
    }

    /** The first is the active one: it is at work before the second joins. */
    List<Host> twoHostsOnOne(int probationSeconds) throws Exception {
        Host first = hotloop.startHost();
        allow(first, probationSeconds);
        apply("stamper", "one", "");
        await("stamper", "Released");
        assertThat(answers()).containsOnly("one");
        Host second = hotloop.startHost();
        allow(second, probationSeconds);
        awaitVersions("one", "one");
        second.awaitReady();
        return List.of(first, second);
    }

    void allow(Host host, int probationSeconds) {
        host.configure(
                "hotloop.deployer",
                Map.of("sources", address("").replace(".jar", ""), "probationSeconds", probationSeconds));
    }

    String address(String label) {
        return "http://127.0.0.1:" + web.getAddress().getPort() + "/jars/" + label + ".jar";
    }

    void apply(String name, String label, String more) {
        apply(name, label, hash(label), more);
    }

    void apply(String name, String label, String sha256, String more) {
        hotloop.provider().applyYaml("""
                {apiVersion: hotloop.dev/v1alpha1, kind: Release, metadata: {name: %s}, spec: {source: '%s', sha256: '%s'%s}}
                """.formatted(name, address(label), sha256, more));
    }

    /** For each tenant, the version that answers a change. */
    List<String> answers() {
        int next = tenants.get(0).get(Note.class, "note").orElseThrow().spec().number() + 1;
        return tenants.stream()
                .map(tenant -> tenant.await(
                                tenant.patch(Note.of("note", 0), "{\"spec\": {\"number\": " + next + "}}"),
                                live -> assertThat(live.status().number()).isEqualTo(next))
                        .status()
                        .by())
                .toList();
    }

    static JsonNode await(String name, String reason) {
        JsonNode[] found = {Json.object()};
        eventually(() -> {
            JsonNode release = found[0] = release(name);
            assertThat(release.at("/status/observedGeneration").asLong(0) + " "
                            + ready(release).path("reason").asString(""))
                    .as("%s", release.path("status"))
                    .isEqualTo(release.at("/metadata/generation").asLong() + " " + reason);
        });
        return found[0];
    }

    static void awaitVersions(String... labels) {
        eventually(() -> {
            JsonNode status = release("stamper").path("status");
            assertThat(status.path("hosts")
                            .valueStream()
                            .map(host -> host.path("version").asString()))
                    .as("%s", status)
                    .isEqualTo(List.of(labels).stream().map(ReleaseTest::label).toList());
        });
    }

    static JsonNode release(String name) {
        return hotloop.provider().request("GET", RELEASES + "/" + name, null);
    }

    static JsonNode ready(JsonNode release) {
        return release.at("/status/conditions/0");
    }

    static String message(JsonNode release) {
        return ready(release).path("message").asString();
    }

    static String label(String label) {
        return "1.0.0." + label + "+" + hash(label).substring(0, 8);
    }

    static String hash(String label) {
        return sha256(jars.resolve(label + ".jar"));
    }

    static String sha256(Path file) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file)));
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }
}
