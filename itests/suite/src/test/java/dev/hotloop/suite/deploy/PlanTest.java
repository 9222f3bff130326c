package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.console.Connection;
import dev.hotloop.manifests.generator.Generator;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Target;
import dev.hotloop.suite.deploy.Operator.Answer;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;
import tools.jackson.databind.JsonNode;

/** The plain {@link Drafter} runs, over drafts of which one always fails and one is written anew by every reconcile. */
class PlanTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with().features("base").exports("drafts");

    @TempDir
    static Path folder;

    static Workspace shop;
    static Workspace lab;
    static Host host;
    static Operator operator;
    static Path manifests;
    static Answer beforeTheFirstDeploy;

    long writes;
    String history;
    List<Bundle> bundles;

    @BeforeAll
    static void runThePlainVersion() throws Exception {
        manifests = folder.resolve("classes");
        Path types = Files.createDirectories(manifests.resolve("dev/hotloop/suite/deploy"));
        Files.write(types.resolve("Draft.class"), StamperJar.bytesOf("Draft"));
        Generator.main(new String[] {manifests.toString()});
        hotloop.install(manifests);
        List<Workspace> both = hotloop.workspaces(2);
        shop = both.get(0);
        lab = both.get(1);
        host = hotloop.host();
        operator = new Operator(host.home());
        List<Draft> inShop = Stream.of("one", "two", "restless", "broken")
                .map(name -> shop.create(Draft.of(name, "Ada")))
                .toList();
        Draft inLab = lab.create(Draft.of("three", "Ada"));

        beforeTheFirstDeploy = operator.tries("plan", jar("plain"));

        operator.runs("deploy", jar("plain"));
        inShop.subList(0, 3)
                .forEach(draft ->
                        shop.await(draft, live -> assertThat(live.status()).isNotNull()));
        lab.await(inLab, live -> assertThat(live.status()).isNotNull());
        // A late event of a child would have the restless draft written again, which would count as a plan's write.
        operator.runs("disable", "drafter", "--only", shop.path());
        host.awaitIdle();
    }

    @BeforeEach
    void noteTheHost() throws IOException {
        Files.deleteIfExists(host.home().resolve(Stamper.TRACE));
        writes = host.writes();
        history = operator.runs("history");
        bundles = List.of(host.context().getBundles());
    }

    @AfterEach
    void nothingWasWrittenAndNothingIsLeft() {
        assertThat(host.writes()).isEqualTo(writes);
        assertThat(operator.runs("history")).isEqualTo(history);
        eventually(() -> assertThat(host.context().getBundles()).containsExactlyElementsOf(bundles));
        eventually(() -> assertThat(
                        host.home().resolve("data/deployer/jars").toFile().list())
                .hasSize(1));
    }

    @Test
    void whatTheRunningVersionDoesTooIsNoChange() throws IOException {
        assertThat(operator.runs("plan", jar("watches-secrets"))).isEqualTo("""
                        Both versions fail on 1 of the objects. See `why drafter %s broken`.
                        Left out: what the running version does too, for 1 object.
                        Planned 5 objects in 2 workspaces: no changes. Nothing was written.
                        """.formatted(shop.path()));
        assertThat(operator.json("watches").findValuesAsString("kind")).doesNotContain("Secret");
    }

    @Test
    void aBundleThatIsNotRunningYetIsPlannedToo() {
        assertThat(beforeTheFirstDeploy.out())
                .contains("4 to update, 8 to create, 2 failures", "the tenant's own fault", "does not settle");
    }

    @Test
    void equalChangesAreOneGroup() throws IOException {
        Answer answer = operator.tries("plan", jar("new-image"));

        assertThat(answer.status()).isEqualTo(2);
        assertThat(answer.out()).startsWith("""
                4 objects in 2 workspaces: update ConfigMap
                    - data.image: "a"
                    + data.image: "b"
                """);
    }

    @Test
    void jsonHasEachChangeOfTheChosenWorkspaces() throws IOException {
        Answer answer = operator.tries("plan", jar("new-image"), "--only", lab.path(), "-o", "json");

        JsonNode plan = Json.parse(answer.out());
        assertThat(answer.status()).isEqualTo(2);
        assertThat(plan.path("objects").asInt()).isEqualTo(1);
        assertThat(plan.path("failures").toString()).isEqualTo("[]");
        assertThat(plan.path("changes")).containsExactly(Json.parse("""
                {"verb": "update", "kind": "ConfigMap", "workspace": "%s", "namespace": "default", "name": "three",
                 "on": "", "controller": "drafter", "diff": "- data.image: \\"a\\"\\n+ data.image: \\"b\\""}
                """.formatted(lab.path())));
    }

    @Test
    void deletionsAndFailuresComeFirstAndOnlyATerminalGetsEscapes() throws IOException {
        Path much = jar("much");
        Answer answer = operator.tries("plan", much);

        assertThat(answer.status()).isEqualTo(1);
        assertThat(answer.out())
                .containsSubsequence(
                        "delete ConfigMap", "default/one", "smudged", "update ConfigMap", "create ConfigMap")
                .contains("1 to delete, 2 to update, 1 to create, 1 failure")
                .doesNotContain("\033");
        assertThat(Json.parse(operator.tries("plan", much, "-o", "json").out())
                        .path("changes")
                        .findValuesAsString("verb"))
                .startsWith("delete")
                .containsExactlyInAnyOrder("delete", "update", "update", "create");

        StringBuilder screen = new StringBuilder();
        try (Connection terminal = begin(Connection.RUN_IN_COLOUR, much)) {
            for (var frame = terminal.receive(); frame.type() != Connection.EXIT; frame = terminal.receive()) {
                screen.append(frame.text());
            }
        }
        assertThat(screen.toString())
                .contains("\033[32m+ data.image: \"b\"\033[0m", "\033[31m- data.image")
                .doesNotContain("\033[2J");
    }

    @Test
    void aSecondReconcileThatStillWritesDoesNotSettle() throws IOException {
        Answer answer = operator.tries("plan", jar("counts"), "--only", lab.path());

        assertThat(answer.status()).isEqualTo(1);
        assertThat(answer.out()).containsSubsequence("does not settle", "Hello, Ada!!", "update Draft", "Hello, Ada!");
    }

    @Test
    void noFormatShowsASecretsValue() throws IOException {
        for (String format : List.of("table", "json")) {
            Answer answer = operator.tries("plan", jar("leaks"), "-o", format);

            assertThat(answer.out())
                    .contains("+ data.password: (hidden)", "db://admin:(hidden)")
                    .contains("cannot log in with (hidden), (hidden) or (hidden)");
            for (String value : List.of(Drafter.PASSWORD, "battery-staple")) {
                assertThat(answer.toString())
                        .doesNotContain(value, Base64.getEncoder().encodeToString(value.getBytes(UTF_8)));
            }
        }
    }

    @Test
    void aPlannedCopyReachesNothingLive() throws IOException {
        Answer answer = operator.tries("plan", jar("meddles"), "--only", lab.path());

        assertThat(answer.out()).containsSubsequence("delete Draft", "A plan does not call Supplier");
        assertThat(operator.trace()).containsOnly("planning true true");
        assertThat(host.service(Handles.class)
                        .open(Supplier.class, new Target(lab.path(), "Draft", "three"))
                        .get())
                .isEqualTo("plain");
    }

    @Test
    void aPlanEndsWhenItsClientLeavesAndItsClassesAreCollected() throws Exception {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        try (Connection client = begin(Connection.RUN, jar("hangs"))) {
            operator.awaitTrace("hang");
            Arrays.stream(host.context().getBundles())
                    .filter(bundle -> !bundles.contains(bundle))
                    .forEach(copy -> loaders.add(
                            new WeakReference<>(copy.adapt(BundleWiring.class).getClassLoader())));
            Bundle bystander = bundles.stream()
                    .filter(bundle -> "dev.hotloop.shell".equals(bundle.getSymbolicName()))
                    .findAny()
                    .orElseThrow();

            assertThat(bystander.getBundleContext().getServiceReferences(Callable.class, null))
                    .extracting(service -> service.getProperty("variant"))
                    .containsExactly("plain");
            assertThat(operator.controller("drafter").path("versions")).hasSize(1);
        }

        assertThat(loaders).hasSize(2);
        eventually(() -> {
            System.gc();
            assertThat(loaders).allMatch(loader -> loader.get() == null);
        });
    }

    @Test
    @Tag("full")
    void aReconcileThatHangsEndsThePlan() throws IOException {
        host.configure("hotloop.runtime", Map.of("reconcileSeconds", 3));
        try {
            Answer answer = operator.tries("plan", jar("hangs"));

            assertThat(answer.status()).isEqualTo(1);
            assertThat(answer.out()).contains("The reconcile took over 3 s.", "The plan stopped after");
            assertThat(answer.err()).containsPattern("Planned \\d of 5");
        } finally {
            host.configure("hotloop.runtime", Map.of("reconcileSeconds", 120));
        }
    }

    @Test
    void whatCannotBePlannedIsRefusedWithTheReason() throws IOException {
        // Its activation would leave a trace and never return.
        Path unaware = StamperJar.labelled("unaware").fault("activation-hangs").writeTo(folder);

        assertThat(operator.isRefused("plan", unaware)).contains("has no plannable controller", ".plannable()");
        assertThat(operator.trace()).isEmpty();
        assertThat(operator.isRefused("plan", jar("unwilling"))).contains("its controller drafter is not plannable");
        assertThat(operator.isRefused("plan", jar("does-not-start"))).contains("no ink");
        assertThat(operator.isRefused("plan", jar("plain"), "--only", "root:typo"))
                .contains("no workspace", "root:typo");
        assertThat(operator.isRefused("plan", folder.resolve("absent.jar"))).contains("does not exist");
        // The status 2 would pass for changes.
        assertThat(operator.isRefused("plan", jar("plain"), "--olny")).contains("--olny");
    }

    private static Connection begin(char type, Path jar) throws IOException {
        Path socket = Connection.socketIn(host.home()).toRealPath();
        Connection connection = new Connection(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
        connection.send(Connection.HELLO, Connection.VERSION);
        connection.send(Connection.DIRECTORY, folder.toString());
        connection.send(type, List.of("plan", jar.toString()));
        return connection;
    }

    private static Path jar(String variant) throws IOException {
        StamperJar jar = StamperJar.labelled(variant)
                .header("Bundle-SymbolicName", "test.drafter")
                .header(
                        "Import-Package",
                        "dev.hotloop.runtime,org.osgi.framework,io.fabric8.kubernetes.api.model,io.fabric8.kubernetes.api.builder")
                .header("Service-Component", "OSGI-INF/drafter.xml")
                .entry("OSGI-INF/drafter.xml", """
                        <scr:component xmlns:scr='http://www.osgi.org/xmlns/scr/v1.4.0' name='drafter' init='2'>
                          <property name='variant' value='%s'/>
                          <property name='workspace' value='%s'/>
                          <service>
                            <provide interface='dev.hotloop.runtime.Controller'/>
                            <provide interface='java.util.concurrent.Callable'/>
                          </service>
                          <implementation class='%s'/>
                        </scr:component>
                        """.formatted(variant, lab.path(), Drafter.class.getName())
                        .getBytes(UTF_8));
        for (String type : List.of("Drafter", "Draft", "Draft$Spec", "Draft$Status")) {
            jar.entry("dev/hotloop/suite/deploy/" + type + ".class", StamperJar.bytesOf(type));
        }
        try (Stream<Path> files = Files.list(manifests.resolve("META-INF/hotloop"))) {
            for (Path file : files.toList()) {
                jar.entry("META-INF/hotloop/" + file.getFileName(), Files.readAllBytes(file));
            }
        }
        return jar.writeTo(folder);
    }
}
