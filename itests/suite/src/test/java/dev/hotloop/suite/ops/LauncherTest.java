package dev.hotloop.suite.ops;

import static dev.hotloop.suite.ops.Web.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.manifests.Yaml;
import dev.hotloop.suite.deploy.Program;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What goes wrong at a start, seen from outside the process. */
@Tag("full")
class LauncherTest {
    static final String EXPORTS = "/apis/apis.kcp.io/v1alpha2/apiexports";
    static final String SCHEMAS = "/apis/apis.kcp.io/v1alpha1/apiresourceschemas";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    @TempDir
    Path folder;

    Cli cli;

    @BeforeEach
    void command() {
        cli = Cli.in(folder);
    }

    @Test
    void aMistakeOnTheCommandLineEndsInOneLineWithItsRemedy() throws Exception {
        Files.writeString(folder.resolve("broken"), "users: [{token: do-not-show");

        for (String command : List.of("run", "install")) {
            assertThat(cli.refusal(command, "--kubeconfig", "absent")).contains("absent", "--kubeconfig");
            assertThat(cli.refusal(command, "--kubeconfig", "broken"))
                    .contains("broken")
                    .containsAnyOf("Correct it", "check it")
                    .doesNotContain("do-not-show");
        }
        assertThat(cli.refusal("run", "--kubeconfig", hotloop.hostKubeconfig(), "--context", "elsewhere"))
                .contains("elsewhere", "context");
        assertThat(cli.refusal("run", "--feature", "markt")).contains("markt", "market");
        assertThat(cli.refusal("run", "--home", "broken")).contains("broken", "--home");
        assertThat(cli.start("ctl", "status").endsWith(3)).contains("No host is running", "--home");
        assertThat(cli.start("rum").endsWith(2)).hasLineCount(1).contains("did you mean run");
    }

    @Test
    void theHostWaitsForItsServerItsCredentialAndItsExportsAndNamesEachOnce() throws Exception {
        Workspace provider = hotloop.unboundWorkspace();
        try (Relay relay = new Relay()) {
            Path kubeconfig = kubeconfig(relay, false);
            assertThat(cli.refusal("install", "--kubeconfig", kubeconfig)).contains(relay.authority());

            try (Program host = cli.start(
                    "run", "--kubeconfig", kubeconfig, "--workspace", provider.path(), "--feature", "guests")) {
                saysOnce(host, relay.authority());
                Web web = cli.web();
                assertThat(web.get("/healthz").statusCode()).isEqualTo(200);
                assertThat(web.get("/readyz").body()).startsWith("not ready").contains(relay.authority());
                assertThat(cli.refusal("run", "--kubeconfig", kubeconfig))
                        .contains("already in use", "process " + host.process().pid(), "--home");

                relay.open(URI.create(admin().at("/clusters/0/cluster/server").asString()));
                saysOnce(host, "credential");
                assertThat(cli.refusal("install", "--kubeconfig", kubeconfig)).contains("refused the credential");

                kubeconfig(relay, true);
                saysOnce(host, "hotloop install");
                assertThat(host.output()).doesNotContain("hotloop ready");

                cli.run("install", "--kubeconfig", hotloop.adminKubeconfig(), "--workspace", provider.path());
                Cli.awaitReady(host);
                assertThat(web.get("/readyz").statusCode()).isEqualTo(200);
                assertThat(cli.refusal("ctl", "disable", "guestplane")).contains("guestplane", "guestcontrolplane");
                assertThat(cli.run(
                                "install", "--kubeconfig", hotloop.adminKubeconfig(), "--workspace", provider.path()))
                        .as("a second install")
                        .doesNotContain("created", "updated");

                cli.signal("TERM", host);
                assertThat(host.endsWith(143)).doesNotContain("\tat ", "Exception", "outdated-token");
            }
        }
    }

    @Test
    void aMistypedSettingIsNamedWhileTheLastGoodValueStays() throws Exception {
        Path file = Files.createDirectories(cli.home().resolve("etc")).resolve("hotloop.observability.cfg");
        String url;
        try (Relay free = new Relay()) {
            url = "http://" + free.authority();
        }
        String good = "port: " + URI.create(url).getPort() + "  # as Notepad saves it\r\n";
        Files.writeString(file, "\ufeff" + good);

        try (Program host = cli.start(
                "run",
                "--kubeconfig",
                hotloop.hostKubeconfig(),
                "--workspace",
                hotloop.provider().path(),
                "--feature",
                "base")) {
            Cli.awaitReady(host);
            assertThat(host.output()).contains("status page " + url);

            replace(file, "prot = 1\n");
            saysOnce(host, "did you mean port?");
            replace(file, "port = 70000\n");
            saysOnce(host, "up to 65535");
            assertThat(cli.status().path("problems"))
                    .singleElement()
                    .asString()
                    .contains("hotloop.observability.cfg:1");
            assertThat(new Web(url).get("/healthz").statusCode()).isEqualTo(200);

            replace(file, good);
            eventually(() -> assertThat(cli.status().path("problems")).isEmpty());
        }
    }

    @Test
    void installLeavesAnExportThatItDidNotMakeAndSaysWhatDiffers() throws Exception {
        Workspace provider = hotloop.unboundWorkspace();
        provider.request(
                "POST",
                EXPORTS,
                Yaml.read(
                                "{apiVersion: apis.kcp.io/v1alpha2, kind: APIExport, metadata: {name: clusters}, spec: {}}",
                                "the export")
                        .get(0));
        String[] install = {
            "install", "--kubeconfig", hotloop.adminKubeconfig().toString(), "--workspace", provider.path()
        };

        assertThat(cli.refusal((Object[]) install))
                .contains("nothing was changed", "APIExport clusters lacks", "--identity-only");

        assertThat(provider.request("GET", SCHEMAS, null).path("items")).isEmpty();
        assertThat(provider.request("GET", EXPORTS, null).path("items"))
                .singleElement()
                .satisfies(export -> {
                    assertThat(export.at("/spec/resources")).isEmpty();
                    assertThat(export.at("/spec/permissionClaims")).isEmpty();
                });
        assertThat(cli.home().resolve("host.kubeconfig")).doesNotExist();
    }

    @Test
    void installLeavesASchemaThatItDidNotMake() throws Exception {
        Workspace provider = hotloop.unboundWorkspace();
        Path jar = Hotloop.jar("example");
        Cli offline = new Cli(
                cli.script(),
                cli.folder(),
                Map.of("KUBECONFIG", cli.folder().resolve("none").toString()));
        String preview = offline.run("install", "--dry-run", jar);
        assertThat(preview).contains("# not compared with a server");
        ObjectNode foreign = Yaml.read(preview, "the dry run").get(0);
        String name = foreign.at("/metadata/name").asString();
        foreign.putObject("metadata").put("name", name);
        boolean namespaced = foreign.at("/spec/scope").asString().equals("Namespaced");
        foreign.withObject("/spec").put("scope", namespaced ? "Cluster" : "Namespaced");
        JsonNode stored = provider.request("POST", SCHEMAS, foreign);

        assertThat(cli.refusal(
                        "install", "--kubeconfig", hotloop.adminKubeconfig(), "--workspace", provider.path(), jar))
                .contains("nothing was changed", name + " has other content");

        assertThat(provider.request("GET", SCHEMAS + "/" + name, null).path("spec"))
                .isEqualTo(stored.path("spec"));
        assertThat(provider.request("GET", EXPORTS, null).path("items")).isEmpty();
    }

    static void saysOnce(Program host, String text) {
        eventually(() -> assertThat(
                        host.output().lines().filter(line -> line.contains(" WARN ") && line.contains(text)))
                .as("%s", host.output())
                .hasSize(1));
    }

    static ObjectNode admin() throws IOException {
        return Yaml.read(Files.readString(hotloop.adminKubeconfig()), "the kubeconfig")
                .get(0);
    }

    /** The administrator's, by way of the relay. */
    Path kubeconfig(Relay relay, boolean validCredential) throws IOException {
        ObjectNode config = admin();
        for (JsonNode entry : config.path("clusters")) {
            String server = entry.at("/cluster/server").asString();
            entry.withObjectProperty("cluster").put("server", server.replaceFirst("//[^/]+", "//" + relay.authority()));
        }
        if (!validCredential) {
            config.path("users")
                    .forEach(entry -> entry.asObject().putObject("user").put("token", "outdated-token"));
        }
        return replace(folder.resolve("relayed"), Yaml.write(List.of(config)));
    }

    Path replace(Path file, String text) throws IOException {
        return Files.move(Files.writeString(folder.resolve("draft"), text), file, StandardCopyOption.ATOMIC_MOVE);
    }
}
