package dev.hotloop.suite.ops;

import static dev.hotloop.suite.ops.Web.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.framework.Catalog;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.suite.deploy.Program;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** The archive, unpacked in a folder with spaces and called through a link. */
@Tag("full")
class DistributionTest {
    /** Makes a JDK look like a JRE, and a lean one. */
    static final String ONLY_A_JRE =
            "--limit-modules=java.se,jdk.httpserver,jdk.management,jdk.net,jdk.unsupported,jdk.crypto.ec,jdk.zipfs";

    static final String API = "/apis/socialweb.computer/v1alpha1/";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    static Path root;
    static Path link;
    static Map<Path, String> unpacked;

    @TempDir
    Path folder;

    @BeforeAll
    static void unpack(@TempDir Path scratch) throws Exception {
        Path into = Files.createDirectory(scratch.resolve("Program Files (x) 100%"));
        Path archive = Catalog.find().root().resolve("launcher/distribution/target/hotloop-0.1.0.tar.gz");
        Program.start(scratch, "tar", "-xzf", archive, "-C", into).endsWith(0);
        root = into.resolve("hotloop-0.1.0");
        link = Files.createSymbolicLink(scratch.resolve("hotloop"), scratch.relativize(root.resolve("bin/hotloop")));
        unpacked = listing();
    }

    /** Permissions do not bind root, so look at what happened. */
    @AfterEach
    void nothingWasWrittenIntoIt() throws IOException {
        assertThat(listing()).isEqualTo(unpacked);
    }

    @Test
    void itsFilesAreReadOnlyAndHoldWhatTheDockerfileCopies() throws IOException {
        for (Path file : unpacked.keySet().stream().filter(Files::isRegularFile).toList()) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .as("%s", file)
                    .matches("(r-.){3}");
        }
        assertThat(Files.readAllLines(root.resolve("Dockerfile")))
                .filteredOn(line -> line.startsWith("COPY "))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(root.resolve(line.split(" ")[1])).isNotEmptyDirectory());
    }

    @ParameterizedTest(name = "on {0}")
    @MethodSource("javas")
    void itServesATenantWithOnlyAJre(Path java, Workspace tenant) throws Exception {
        Cli cli = new Cli(link, folder, Map.of("JAVA_HOME", java.toString(), "HOTLOOP_JAVA_OPTS", ONLY_A_JRE));
        String provider = hotloop.provider().path();
        assertThat(cli.run(
                        "install",
                        "--kubeconfig",
                        hotloop.adminKubeconfig(),
                        "--workspace",
                        provider,
                        "--identity-only"))
                .doesNotContain("WARNING");

        try (Program host = cli.start(
                "run",
                "--kubeconfig",
                cli.home().resolve("host.kubeconfig"),
                "--workspace",
                provider,
                "--feature",
                "demo")) {
            Cli.awaitReady(host);
            assertThat(Path.of(host.process().info().command().orElseThrow())).startsWith(java);
            tenant.applyYaml(Files.readString(root.resolve("features/samples/shop.yaml")));
            tenant.await(
                    MarketBidder.class,
                    "corner-shop",
                    shop -> assertThat(shop.status().phase()).hasToString("Ready"));

            cli.run("ctl", "deploy", root.resolve("bundles/compose.jar"));
            assertThat(cli.web().metric("hotloop_swaps_total", "\"marketbidder\""))
                    .isOne();
            tenant.delete(tenant.await(MarketBidder.class, "corner-shop"));
            tenant.awaitGone(MarketBidder.class, "corner-shop");

            cli.signal("INT", host);
            assertThat(host.endsWith(130)).doesNotContain("WARNING", "\tat ");
        }
    }

    @Test
    void sigintLeavesNoProcessAndASecondDemoFindsItsObjects() throws Exception {
        Cli cli = new Cli(link, folder, Map.of("HOTLOOP_JAVA_OPTS", ONLY_A_JRE));

        JsonNode first = demo(cli);
        JsonNode second = demo(cli);

        assertThat(second.at("/metadata/uid").asString())
                .isNotEmpty()
                .isEqualTo(first.at("/metadata/uid").asString());
    }

    /** Runs the demo until its shop is ready, interrupts it, and gives the shop. */
    JsonNode demo(Cli cli) throws Exception {
        try (Program demo = cli.start("demo")) {
            Cli.awaitReady(demo);
            JsonNode shop;
            try (ControlPlane plane = ControlPlane.connect(cli.home().resolve("kubeconfig"), null)) {
                String path = API + "marketbidders/corner-shop";
                eventually(() -> assertThat(plane.request("root:shop", "GET", path, null)
                                .body()
                                .at("/status/phase")
                                .asString(""))
                        .isEqualTo("Ready"));
                shop = plane.request("root:shop", "GET", path, null).body();
            }
            assertThat(cli.refusal("demo")).contains("already in use");
            List<ProcessHandle> servers = demo.process().descendants().toList();
            assertThat(servers).isNotEmpty();

            cli.signal("INT", demo);
            eventually(() -> assertThat(demo.process().isAlive()).isFalse());
            assertThat(servers).noneMatch(ProcessHandle::isAlive);
            assertThat(demo.endsWith(130))
                    .contains("sandbox backend: ", "simulated")
                    .doesNotContain("\tat ");
            return shop;
        }
    }

    /** The Java that runs the tests, and one of each later or earlier release from 17 on that is installed beside it. */
    static Collection<Path> javas() throws IOException {
        Path own = Path.of(System.getProperty("java.home")).toRealPath();
        Map<Integer, Path> byRelease = new TreeMap<>(Map.of(Runtime.version().feature(), own));
        try (Stream<Path> siblings = Files.list(own.getParent())) {
            for (Path home : siblings.filter(each -> Files.exists(each.resolve("release")))
                    .toList()) {
                var version =
                        Pattern.compile("JAVA_VERSION=\"(\\d+)").matcher(Files.readString(home.resolve("release")));
                if (version.find() && Integer.parseInt(version.group(1)) >= 17) {
                    byRelease.putIfAbsent(Integer.parseInt(version.group(1)), home.toRealPath());
                }
            }
        }
        return byRelease.values();
    }

    static Map<Path, String> listing() throws IOException {
        Map<Path, String> listing = new TreeMap<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.toList()) {
                listing.put(file, Files.size(file) + " " + Files.getLastModifiedTime(file));
            }
        }
        return listing;
    }
}
