package dev.hotloop.suite.backend;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.connection.Pem;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Bare HTTP against one URL prefix, so that nothing between a test and the server hides a difference. Bodies are YAML. */
record Api(HttpClient http, String origin, String prefix, String token) {
    static final String APPLY = "application/apply-patch+yaml";
    static final String MERGE = "application/merge-patch+json";

    record Reply(int status, JsonNode json) {
        /** The body of a reply that must have succeeded. */
        JsonNode ok() {
            assertThat(status).as("status of %s", json).isBetween(200, 299);
            return json;
        }
    }

    /** The server of a kubeconfig's current context, with no prefix. */
    static Api of(Path kubeconfig) {
        JsonNode config = YAMLMapper.shared().readTree(kubeconfig);
        JsonNode context = entry(config, "context", config.path("current-context"));
        JsonNode cluster = entry(config, "cluster", context.path("cluster"));
        HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(trusting(cluster.path("certificate-authority-data").asString()))
                .build();
        String origin = cluster.path("server").asString().replaceAll("/clusters/.*", "");
        return new Api(
                http,
                origin,
                "",
                entry(config, "user", context.path("user")).path("token").asString());
    }

    Api at(String otherPrefix) {
        return new Api(http, origin, otherPrefix, token);
    }

    Api as(String otherToken) {
        return new Api(http, origin, prefix, otherToken);
    }

    Reply get(String path) {
        return send(request(path));
    }

    Reply get(String path, String accept) {
        return send(request(path).header("Accept", accept));
    }

    Reply post(String path, Object body) {
        return send("POST", path, "application/json", body);
    }

    Reply put(String path, Object body) {
        return send("PUT", path, "application/json", body);
    }

    Reply merge(String path, Object body) {
        return send("PATCH", path, MERGE, body);
    }

    /** An unforced apply by the field manager {@code mine}. */
    Reply apply(String path, Object body) {
        return send("PATCH", path + "?fieldManager=mine", APPLY, body);
    }

    Reply force(String path, Object body) {
        return send("PATCH", path + "?fieldManager=mine&force=true", APPLY, body);
    }

    Reply delete(String path) {
        return send(request(path).DELETE());
    }

    Reply send(String method, String path, String contentType, Object body) {
        JsonNode json = body instanceof JsonNode node ? node : yaml(body.toString());
        return send(request(path)
                .header("Content-Type", contentType)
                .method(method, BodyPublishers.ofString(json.toString())));
    }

    /** Watches a collection from now on. */
    Watch watch(String path) {
        return watch(
                path,
                "resourceVersion="
                        + get(path).ok().at("/metadata/resourceVersion").asString());
    }

    Watch watch(String path, String query) {
        var response = http.sendAsync(request(path + "?watch=true&" + query).build(), BodyHandlers.ofLines())
                .join();
        assertThat(response.statusCode()).isEqualTo(200);
        return new Watch(response.body());
    }

    static JsonNode yaml(String text) {
        return YAMLMapper.shared().readTree(text);
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(origin + prefix + path))
                .timeout(Contract.PATIENCE)
                .header("Authorization", "Bearer " + token);
    }

    private Reply send(HttpRequest.Builder request) {
        var response = http.sendAsync(request.build(), BodyHandlers.ofString()).join();
        String body = response.body();
        JsonMapper mapper = JsonMapper.shared();
        return new Reply(response.statusCode(), body.startsWith("{") ? mapper.readTree(body) : mapper.stringNode(body));
    }

    private static JsonNode entry(JsonNode config, String kind, JsonNode name) {
        return config.path(kind + "s")
                .valueStream()
                .filter(entry -> entry.path("name").equals(name))
                .findFirst()
                .orElseThrow()
                .path(kind);
    }

    private static SSLContext trusting(String base64) {
        try {
            return Pem.context(null, new String(Base64.getDecoder().decode(base64), ISO_8859_1));
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("the kubeconfig's certificate cannot be read", e);
        }
    }
}
