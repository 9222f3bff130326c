package dev.hotloop.connection;

import static dev.hotloop.connection.Kubeconfig.orEmpty;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.hotloop.connection.Access.Credential;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs a kubeconfig's credential plugin, and keeps its answer until most of its lifetime has passed or it is refused.
 * Thread-safe. fabric8's runner is not used, since it has no time limit and does not tell the plugin about the cluster.
 */
final class ExecPlugin {
    private static final int LONGEST_ANSWER = 1 << 20;
    private static final String CLUSTER_CONFIG = "client.authentication.k8s.io/exec";

    private final boolean attended;
    private List<Object> asked = List.of();
    private Credential answer = new Credential("", "", "", Instant.MIN);

    /** @param attended whether a person sees this process's output. If not, the plugin's stderr is dropped. */
    ExecPlugin(boolean attended) {
        this.attended = attended;
    }

    synchronized Credential credential(
            ExecConfig exec, Cluster cluster, Access access, Kubeconfig.Entry user, boolean refused) {
        boolean interactive = attended && !"Never".equals(exec.getInteractiveMode()) && hasTerminal();
        if (!interactive && "Always".equals(exec.getInteractiveMode())) {
            throw user.wrong("has an exec plugin with interactiveMode: Always, but there is no terminal for it."
                    + " Use IfAvailable, or the kubeconfig that `hotloop install` writes.");
        }
        String info = info(exec, cluster, access, interactive);
        List<Object> question = List.of(exec, info);
        if (refused || !question.equals(asked) || !Instant.now().isBefore(answer.renewAt())) {
            answer = parse(run(exec, info, interactive, user), user);
            asked = question;
        }
        return answer;
    }

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is newer than Java 17.
    private static boolean hasTerminal() {
        return System.console() != null;
    }

    private static Credential parse(byte[] printed, Kubeconfig.Entry user) {
        try {
            JsonNode status = JsonMapper.shared().readTree(printed).path("status");
            String expiry = status.path("expirationTimestamp").asString("");
            Credential credential = new Credential(
                    status.path("token").asString(""),
                    status.path("clientCertificateData").asString(""),
                    status.path("clientKeyData").asString(""),
                    expiry.isEmpty()
                            ? Instant.MAX
                            : renewalTime(OffsetDateTime.parse(expiry).toInstant()));
            if (credential.token().isEmpty() && credential.key().isEmpty()) {
                throw user.wrong("has an exec plugin that gave no credential. Run it by hand to see why.");
            }
            return credential;
        } catch (JacksonException | DateTimeParseException e) {
            throw user.wrong("has an exec plugin that printed no ExecCredential. Run it by hand to see why.");
        }
    }

    /** A fifth of the lifetime early, so that requests go on while a slow plugin runs. */
    private static Instant renewalTime(Instant expires) {
        return expires.minus(Duration.between(Instant.now(), expires).dividedBy(5));
    }

    private byte[] run(ExecConfig exec, String info, boolean interactive, Kubeconfig.Entry user) {
        String program = orEmpty(exec.getCommand());
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(exec.getArgs());
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE)
                .redirectError(attended ? Redirect.INHERIT : Redirect.DISCARD);
        Process process;
        try {
            exec.getEnv()
                    .forEach(variable -> builder.environment()
                            .put(orEmpty(variable.getName()), variable.getValue() == null ? "" : variable.getValue()));
            builder.environment().put("KUBERNETES_EXEC_INFO", info);
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException | IllegalArgumentException e) {
            throw user.wrong(("needs the exec plugin '" + program + "', which cannot be started. Install it. "
                            + orEmpty(exec.getInstallHint()).replaceAll("\\s+", " "))
                    .strip());
        }
        FutureTask<byte[]> output = new FutureTask<>(() -> {
            byte[] printed = process.getInputStream().readNBytes(LONGEST_ANSWER);
            if (process.waitFor() != 0) {
                throw new IOException("exit status " + process.exitValue());
            }
            return printed;
        });
        Detached.thread("hotloop-exec-plugin", output).start();
        int seconds = attended ? 300 : 30;
        try {
            return output.get(seconds, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            String outcome = e instanceof TimeoutException ? "took over " + seconds + " s" : "failed";
            throw user.wrong("has an exec plugin '" + program + "' that " + outcome + ". Run it by hand to see why.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw user.wrong("has an exec plugin that was interrupted.");
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private static String info(ExecConfig exec, Cluster cluster, Access access, boolean interactive) {
        ObjectNode info = JsonMapper.shared()
                .createObjectNode()
                .put("apiVersion", orEmpty(exec.getApiVersion()))
                .put("kind", "ExecCredential");
        ObjectNode spec = info.putObject("spec").put("interactive", interactive);
        if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
            ObjectNode described = spec.putObject("cluster")
                    .put("server", access.server())
                    .put("tls-server-name", access.serverName())
                    .put("proxy-url", access.proxies().proxyUrl())
                    .put(
                            "certificate-authority-data",
                            Base64.getEncoder()
                                    .encodeToString(access.authority().getBytes(ISO_8859_1)));
            described.removeIf(value -> value.asString().isEmpty());
            if (!access.verified()) {
                described.put("insecure-skip-tls-verify", true);
            }
            cluster.getExtensions().stream()
                    .filter(extension -> CLUSTER_CONFIG.equals(extension.getName()))
                    .forEach(extension ->
                            described.set("config", JsonMapper.shared().valueToTree(extension.getExtension())));
        }
        return info.toString();
    }
}
