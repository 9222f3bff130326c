package dev.hotloop.suite.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs kubectl on PATH. */
@Tag("full")
class KubectlContractTest extends Contract {
    private final String name = unique("x");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"--server-side=false", "--server-side=true"})
    void appliesGetsDescribesWaitsAndDeletes(String how) throws Exception {
        Path file = Files.writeString(
                folder.resolve("thing.json"),
                Api.yaml(thing(name, "", "spec: {a: x, b: x}")).toString());
        kubectl("apply", how, "-f", file.toString());
        Files.writeString(file, Api.yaml(thing(name, "", "spec: {a: z}")).toString());
        kubectl("apply", how, "-f", file.toString());
        stage.one
                .api()
                .post("/api/v1/namespaces/default/events", """
                {apiVersion: v1, kind: Event, metadata: {name: %s}, reason: Noticed,
                 involvedObject: {apiVersion: %s/v1, kind: Thing, name: %1$s, uid: '%s'}}""".formatted(
                                name, GROUP, kubectl("get", "thing", name, "-o", "jsonpath={.metadata.uid}")))
                .ok();

        assertThat(kubectl("get", "thing", name, "-o", "jsonpath={.spec}")).isEqualTo("{\"a\":\"z\",\"size\":1}");
        assertThat(kubectl("get", "things")).startsWith("NAME").contains(name);
        assertThat(kubectl("describe", "thing", name)).contains("Noticed");
        assertThat(kubectl("wait", "--for=jsonpath={.spec.a}=z", "thing/" + name))
                .contains("condition met");
        assertThat(kubectl("explain", "things.spec")).contains("size");
        assertThat(kubectl("delete", "-f", file.toString())).contains("deleted");
    }

    @Test
    void createsBuiltInKinds() throws Exception {
        kubectl("create", "namespace", name);
        kubectl("create", "--namespace", name, "configmap", name, "--from-literal=key=" + "v".repeat(300));
        kubectl("create", "serviceaccount", name);
        kubectl("create", "clusterrole", name, "--verb=get", "--resource=secrets");
        kubectl("create", "clusterrolebinding", name, "--clusterrole", name, "--serviceaccount=default:" + name);

        assertThat(kubectl("get", "--namespace", name, "configmap", name, "-o", "jsonpath={.data.key}"))
                .hasSize(300);
        assertThat(kubectl("get", "namespaces").lines()).anyMatch(line -> line.startsWith(name + " "));
        assertThat(kubectl("get", "clusterrolebinding", name, "-o", "wide"))
                .contains(" ClusterRole/" + name, " default/" + name);
        assertThat(kubectl("create", "token", name)).startsWith("ey");
    }

    private String kubectl(String... arguments) throws IOException, InterruptedException {
        Api workspace = stage.one.api();
        List<String> command = new ArrayList<>(List.of(
                "kubectl",
                "--kubeconfig=" + hotloop.adminKubeconfig(),
                "--server=" + workspace.origin() + workspace.prefix(),
                "--cache-dir=" + folder));
        command.addAll(List.of(arguments));
        Path errors = folder.resolve("errors");
        Process process =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor())
                .as("%s: %s", command, Files.readString(errors))
                .isZero();
        return output;
    }
}
