package dev.hotloop.connection;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What is behind a kubeconfig's URL. The URL cannot tell: gateways to plain clusters have {@code /clusters/} in it too. */
public enum ServerKind {
    /** Workspaces are addressed under {@link Access#base}. */
    KCP,
    /** The API is at {@link Access#server}. */
    KUBERNETES,
    /** The server refused to say. Its first answer has the reason. */
    UNKNOWN;

    /** @param json a string node if the body was no JSON */
    public record Answer(int status, JsonNode json) {
        public static Answer of(int status, byte[] body) {
            try {
                return new Answer(status, JsonMapper.shared().readTree(body));
            } catch (JacksonException e) {
                return new Answer(status, JsonMapper.shared().stringNode(new String(body, StandardCharsets.UTF_8)));
            }
        }
    }

    /** Sends a GET. */
    @FunctionalInterface
    public interface Client {
        Answer get(String url) throws IOException;
    }

    /** @param workspaces paths, of which this identity must be able to enter one if the server is kcp */
    public static ServerKind detect(Access access, List<String> workspaces, Client client) throws IOException {
        boolean absent = true;
        for (String workspace : workspaces) {
            Answer answer = client.get(access.base() + "/clusters/" + workspace + "/apis/apis.kcp.io/v1alpha1");
            if (answer.status == 200 && answer.json.isObject()) {
                return KCP;
            }
            absent &= answer.status == 403 || answer.status == 404;
        }
        List<String> groups = client.get(access.server() + "/apis")
                .json
                .path("groups")
                .valueStream()
                .map(group -> group.path("name").asString(""))
                .toList();
        // kcp has no Deployments unless a workspace binds them, and every workspace has kcp's own group. A gateway may
        // answer anything for a cluster that it does not know, so there the first answers say nothing.
        boolean notKcp = access.server().equals(access.base()) ? absent : !groups.contains("apis.kcp.io");
        return notKcp && groups.contains("apps") ? KUBERNETES : UNKNOWN;
    }
}
