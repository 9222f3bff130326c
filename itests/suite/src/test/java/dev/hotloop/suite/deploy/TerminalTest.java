package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.testkit.Hotloop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.BundleReference;

/** The shell in tmux, and through OpenSSH's client. */
@Tag("full")
class TerminalTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with("cluster").features("base");

    @TempDir
    static Path folder;

    static Operator operator;
    static String port;

    @BeforeAll
    static void openSshWhichIsOffByDefault() throws IOException {
        operator = new Operator(hotloop.host().home());
        assertThat(operator.runs("status")).containsPattern("SSH: +off");
        Files.writeString(operator.home().resolve("etc/hotloop.shell.cfg"), "ssh = true\n");
        eventually(
                () -> assertThat(operator.json("status").path("ssh").asString()).startsWith("127.0.0.1:"));
        port = operator.json("status").path("ssh").asString().split(":")[1];
        hotloop.host().awaitReady();
    }

    @Test
    void theConsoleCompletesRemembersAndLeaves() throws Exception {
        List<Object> ctl = List.of(Program.HOTLOOP, "ctl", "--home", operator.home());
        try (Screen screen = new Screen("console", ctl)) {
            screen.converse();
        }
        try (Screen screen = new Screen("again", ctl)) {
            screen.type("Up");
            screen.awaitLastLine("hotloop> queue clusterprovider");
        }
    }

    @Test
    void sshLeavesTheJvmsSecurityProvidersAlone() {
        assertThat(Security.getProviders())
                .noneMatch(provider -> provider.getClass().getClassLoader() instanceof BundleReference);
    }

    @Test
    void aTerminalOverSshDoesTheSame() throws Exception {
        try (Screen screen = new Screen("ssh", ssh(listed("ed25519")))) {
            screen.converse();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ed25519", "ecdsa", "rsa"})
    void aListedKeyRunsCommandsAndItsChangesAreAudited(String type) throws Exception {
        Path key = listed(type);

        assertThat(overSsh(key, "controllers").endsWith(0)).containsPattern("cluster .* running");
        assertThat(overSsh(key, "disable absent").endsWith(1)).contains("absent");

        assertThat(Files.readAllLines(operator.home().resolve("log/audit.log")))
                .last()
                .asString()
                .contains(type + "@test SHA256:", "ssh 127.0.0.1:", "disable absent", "failed");
    }

    @Test
    void aKeyThatIsNotListedIsRefusedAndNoPasswordIsAskedFor() throws Exception {
        listed("ed25519");

        assertThat(overSsh(newKey("ed25519"), "disable cluster").endsWith(255))
                .contains("Permission denied (publickey)");
        assertThat(operator.controller("clusterprovider").path("state").asString())
                .isEqualTo("running");
    }

    /** Makes a key, and lists it as the only one. */
    private static Path listed(String type) throws Exception {
        Path key = newKey(type);
        Files.writeString(
                operator.home().resolve("etc/authorized_keys"),
                "# operators\nnot a key\n" + Files.readString(Path.of(key + ".pub")));
        return key;
    }

    private static Path newKey(String type) throws Exception {
        Path key = folder.resolve(hotloop.unique("key"));
        Program.start(folder, "ssh-keygen", "-q", "-t", type, "-N", "", "-C", type + "@test", "-f", key)
                .endsWith(0);
        return key;
    }

    private static List<Object> ssh(Path key) {
        return List.of(
                "ssh",
                "-Fnone",
                "-i" + key,
                "-p" + port,
                "-oBatchMode=yes",
                "-oIdentitiesOnly=yes",
                "-oIdentityAgent=none",
                "-oStrictHostKeyChecking=accept-new",
                "-oUserKnownHostsFile=" + folder.resolve("known_hosts"),
                "127.0.0.1");
    }

    private static Program overSsh(Path key, String line) throws IOException {
        return Program.start(
                folder, Stream.concat(ssh(key).stream(), Stream.of(line)).toArray());
    }

    /** A command in a tmux server of its own. */
    private static final class Screen implements AutoCloseable {
        private final Path socket;

        Screen(String name, List<Object> command) throws Exception {
            socket = folder.resolve(name);
            String thenStatus = "\"$@\"; echo \"left with $?\"; read -r line";
            tmux(Stream.concat(
                            Stream.of("new-session", "-d", "-x", "160", "-y", "50", "sh", "-c", thenStatus, "sh"),
                            command.stream())
                    .toArray());
            awaitLastLine("hotloop>");
        }

        void converse() throws Exception {
            type("contr", "Tab");
            awaitLastLine("hotloop> controllers");
            type("Enter");
            awaitText("(?m)^NAME +BUNDLE .*\ncluster\\w+ +cluster .* running(?s).*hotloop>$");
            type("half a line", "C-c");
            awaitText("half a line.*\nhotloop>$");
            type("Up");
            awaitLastLine("hotloop> controllers");
            type("C-u", "queue clusterp", "Tab");
            awaitLastLine("hotloop> queue clusterprovider");
            type("Enter");
            awaitText("Nothing is queued for clusterprovider.\nhotloop>$");
            type("C-d");
            awaitLastLine("left with 0");
        }

        void type(String... keys) throws Exception {
            tmux(Stream.concat(Stream.of("send-keys"), Stream.of(keys)).toArray());
        }

        void awaitLastLine(String line) {
            eventually(() -> assertThat(text()).endsWith(line));
        }

        @Override
        public void close() throws Exception {
            tmux("kill-server");
        }

        private void awaitText(String pattern) {
            eventually(() -> assertThat(text()).containsPattern(pattern));
        }

        private String text() throws Exception {
            return tmux("capture-pane", "-p").strip();
        }

        private String tmux(Object... words) throws Exception {
            return Program.start(
                            folder,
                            Stream.concat(Stream.of("tmux", "-f", "/dev/null", "-S", socket), Stream.of(words))
                                    .toArray())
                    .endsWith(0);
        }
    }
}
