package dev.hotloop.suite.ops;

import static dev.hotloop.suite.ops.Web.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.framework.Catalog;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Reply;
import dev.hotloop.manifests.Yaml;
import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import dev.hotloop.suite.deploy.Program;
import dev.hotloop.testkit.Hotloop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** No kubelet is at hand, so the API server judges the objects, and plain processes stand in for the pods. */
@Tag("full")
class KubernetesManifestsTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    static List<ObjectNode> documents;
    static JsonNode container;

    @TempDir
    Path folder;

    @BeforeAll
    static void read() throws IOException {
        Path file = Catalog.find().root().resolve("launcher/distribution/src/main/files/kubernetes/hotloop.yaml");
        documents = Yaml.read(Files.readString(file), file.toString());
        container = document("StatefulSet").at("/spec/template/spec/containers/0");
    }

    @Test
    void aRealApiServerAcceptsThemAndAdmitsTheirPodAsRestricted() {
        try (Sandbox sandbox = Sandbox.in(folder).backend(Backend.KUBE).start();
                ControlPlane plane =
                        ControlPlane.connect(sandbox.plainKubeconfig().orElseThrow(), null)) {
            documents.forEach(document -> accepts(plane, document));
            // Its controller does not run in the sandbox.
            create(
                    plane,
                    Yaml.read(
                                    "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: hotloop}}",
                                    "the account")
                            .get(0));

            ObjectNode pod =
                    document("StatefulSet").at("/spec/template").deepCopy().asObject();
            pod.put("apiVersion", "v1").put("kind", "Pod");
            pod.withObject("/metadata").put("generateName", "hotloop-").put("namespace", "hotloop");
            pod.withArray("/spec/volumes")
                    .addObject()
                    .put(
                            "name",
                            document("StatefulSet")
                                    .at("/spec/volumeClaimTemplates/0/metadata/name")
                                    .asString())
                    .putObject("persistentVolumeClaim")
                    .put("claimName", "data-hotloop-0");
            accepts(plane, pod);

            pod.withObject("/spec").remove("securityContext");
            assertThat(create(plane, pod).message()).contains("violates PodSecurity \"restricted");
        }
    }

    @Test
    void twoHostsWithTheirArgumentsAndSettingsPassTheProbesAndOneStandsBy() throws Exception {
        assertThat(document("StatefulSet").at("/spec/replicas").asInt()).isEqualTo(2);
        Cli one = Cli.in(Files.createDirectory(folder.resolve("hotloop-0")));
        Cli other = Cli.in(Files.createDirectory(folder.resolve("hotloop-1")));

        try (Program first = replica(one);
                Program second = replica(other)) {
            Cli.awaitReady(first);
            Cli.awaitReady(second);
            List<Web> webs = List.of(one.web(), other.web());
            eventually(() -> {
                for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                    JsonNode request = container.path(probe).path("httpGet");
                    assertThat(request.path("port")).isEqualTo(container.at("/ports/0/name"));
                    for (Web web : webs) {
                        assertThat(web.get(request.path("path").asString()).body())
                                .isEqualTo("ok\n");
                    }
                }
                String leads = "leader_election_master_status";
                assertThat(webs.get(0).metric(leads) + webs.get(1).metric(leads))
                        .isOne();
            });
            assertThat(one.status().path("problems")).isEmpty();
            assertThat(first.output().lines().filter(line -> !line.startsWith("hotloop ready")))
                    .allSatisfy(line -> assertThat(
                                    JsonMapper.shared().readTree(line).has("level"))
                            .isTrue());
        }
    }

    /** Folders stand in for the mounts, and a free loopback port for the pod's own. */
    Program replica(Cli cli) throws IOException {
        Path etc = Files.createDirectories(cli.home().resolve("etc"));
        Path guests = Files.createDirectories(folder.resolve("guests"));
        JsonNode settings = document("ConfigMap").path("data");
        String address = "address = 0.0.0.0\nport = "
                + container.at("/ports/0/containerPort").asInt();
        String volume = "sharedVolume = " + mountPath("guests") + "\n";
        assertThat(settings.path("hotloop.observability.cfg").asString()).contains(address);
        assertThat(settings.path("hotloop.guestcontrolplane.cfg").asString()).contains(volume);
        for (Map.Entry<String, JsonNode> file : settings.properties()) {
            Files.writeString(
                    etc.resolve(file.getKey()),
                    file.getValue()
                            .asString()
                            .replace(address, "address = 127.0.0.1\nport = 0")
                            .replace("address = 0.0.0.0", "address = 127.0.0.1")
                            .replace(volume, "sharedVolume = " + guests + "\n"));
        }

        List<Object> words = new ArrayList<>();
        for (JsonNode word : container.path("args")) {
            boolean secret = word.asString().equals(mountPath("kubeconfig") + "/kubeconfig");
            words.add(secret ? hotloop.hostKubeconfig() : word.asString());
        }
        words.addAll(List.of("--workspace", hotloop.provider().path()));
        return cli.start(words.toArray());
    }

    static String mountPath(String volume) {
        return container
                .path("volumeMounts")
                .valueStream()
                .filter(mount -> mount.path("name").asString().equals(volume))
                .findFirst()
                .orElseThrow()
                .path("mountPath")
                .asString();
    }

    static ObjectNode document(String kind) {
        return documents.stream()
                .filter(each -> each.path("kind").asString().equals(kind))
                .findFirst()
                .orElseThrow();
    }

    static void accepts(ControlPlane plane, JsonNode object) {
        Reply reply = create(plane, object);
        assertThat(reply.status()).as("%s", reply.body()).isEqualTo(201);
    }

    static Reply create(ControlPlane plane, JsonNode object) {
        String version = object.path("apiVersion").asString();
        String namespace = object.at("/metadata/namespace").asString("");
        String path = (version.contains("/") ? "/apis/" : "/api/") + version
                + (namespace.isEmpty() ? "" : "/namespaces/" + namespace)
                + "/" + object.path("kind").asString().toLowerCase(Locale.ROOT) + "s?fieldValidation=Strict";
        return plane.request("root", "POST", path, object);
    }
}
