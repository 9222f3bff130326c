package dev.hotloop.runtime.internal.http;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.support.Threads;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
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
import tools.jackson.databind.node.ObjectNode;

/** Runs a kubeconfig's credential plugin, and keeps its answer until that expires or is refused. Thread-safe. */
final class ExecPlugin {
    private static final int PATIENCE_SECONDS = 30;
    private static final int LONGEST_ANSWER = 1 << 20;

    private JsonNode asked = Json.object();
    private JsonNode answer = Json.object();
    private Instant expires = Instant.MIN;

    synchronized Access complete(Access access, KubeconfigFiles.Entry user, boolean refused) {
        JsonNode exec = user.json().path("exec");
        if (refused || !exec.equals(asked) || !Instant.now().isBefore(expires)) {
            try {
                JsonNode status = Json.parse(run(access, user, exec)).path("status");
                if (!status.has("token") && !status.has("clientKeyData")) {
                    throw user.wrong("has an exec plugin that gave no credential. Run it by hand to see why.");
                }
                String expiry = status.path("expirationTimestamp").asString("");
                expires = expiry.isEmpty()
                        ? Instant.MAX
                        : OffsetDateTime.parse(expiry).toInstant();
                answer = status;
                asked = exec;
            } catch (JacksonException | DateTimeParseException e) {
                throw user.wrong("has an exec plugin that printed no ExecCredential. Run it by hand to see why.");
            }
        }
        return new Access(
                access.server(),
                access.namespace(),
                access.authority(),
                answer.path("clientCertificateData").asString(access.certificate()),
                answer.path("clientKeyData").asString(access.key()),
                answer.path("token").asString(""),
                expires);
    }

    private static byte[] run(Access access, KubeconfigFiles.Entry user, JsonNode exec) {
        String program = exec.path("command").asString("");
        List<String> command = new ArrayList<>();
        command.add(program.contains("/") ? user.resolve(program).toString() : program);
        exec.path("args").forEach(argument -> command.add(argument.asString("")));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        exec.path("env")
                .forEach(variable -> builder.environment()
                        .put(
                                variable.path("name").asString(""),
                                variable.path("value").asString("")));
        builder.environment().put("KUBERNETES_EXEC_INFO", info(access, exec).toString());
        Process process;
        try {
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw user.wrong("needs the exec plugin '" + program + "', which cannot be started. Install it.");
        }
        FutureTask<byte[]> output = new FutureTask<>(() -> {
            byte[] printed = process.getInputStream().readNBytes(LONGEST_ANSWER);
            if (process.waitFor() != 0) {
                throw new IOException("exit status " + process.exitValue());
            }
            return printed;
        });
        Threads.start("exec-plugin", output);
        try {
            return output.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw user.wrong("has an exec plugin '" + program + "' that failed or took over " + PATIENCE_SECONDS
                    + " s. Run it by hand to see why.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw user.wrong("has an exec plugin that was interrupted.");
        } finally {
            process.destroyForcibly();
        }
    }

    private static JsonNode info(Access access, JsonNode exec) {
        ObjectNode info = Json.object()
                .put("apiVersion", exec.path("apiVersion").asString(""))
                .put("kind", "ExecCredential");
        ObjectNode spec = info.putObject("spec").put("interactive", false);
        if (exec.path("provideClusterInfo").asBoolean(false)) {
            spec.putObject("cluster")
                    .put("server", access.server())
                    .put(
                            "certificate-authority-data",
                            Base64.getEncoder()
                                    .encodeToString(access.authority().getBytes(StandardCharsets.UTF_8)));
        }
        return info;
    }
}
