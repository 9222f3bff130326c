package dev.hotloop.suite.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.deploy.Program;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Headless Chromium, through the chromedriver on the PATH. */
public final class Browser implements AutoCloseable {
    private final Program driver;
    private final String session;

    public Browser(Path folder) throws Exception {
        List<String> options = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1280,900",
                "--user-data-dir=" + folder.resolve("profile")));
        if (System.getProperty("user.name").equals("root")) {
            options.add("--no-sandbox");
        }
        driver = Program.start(folder, "chromedriver", "--port=0");
        try {
            driver.awaitOutput("started successfully on port");
            String sessions = "http://127.0.0.1:"
                    + driver.output().replaceFirst("(?s).*successfully on port (\\d+).*", "$1") + "/session";
            var wanted = Map.of(
                    "goog:chromeOptions", Map.of("args", options), "goog:loggingPrefs", Map.of("browser", "WARNING"));
            session = sessions + "/"
                    + send("POST", sessions, Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                            .path("sessionId")
                            .asString();
        } catch (Exception | AssertionError e) {
            driver.close();
            throw e;
        }
    }

    public void open(String url) throws Exception {
        send("POST", session + "/url", Map.of("url", url));
    }

    /** The text of each element that matches. */
    public List<String> texts(String selector) throws Exception {
        return strings("return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector);
    }

    void click(String selector) throws Exception {
        strings("document.querySelector(arguments[0]).click(); return []", selector);
    }

    List<String> fetched() throws Exception {
        return strings("return performance.getEntriesByType('resource').map(entry => entry.name)", "");
    }

    /** Errors and warnings on the console since the last call. */
    public List<String> complaints() throws Exception {
        return send("POST", session + "/se/log", Map.of("type", "browser")).findValuesAsString("message");
    }

    @Override
    public void close() throws Exception {
        try (driver) {
            send("DELETE", session, Map.of());
        }
    }

    private List<String> strings(String script, String argument) throws Exception {
        return send("POST", session + "/execute/sync", Map.of("script", script, "args", List.of(argument)))
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    private static JsonNode send(String method, String url, Object body) throws IOException, InterruptedException {
        HttpResponse<String> reply = Web.CLIENT.send(
                HttpRequest.newBuilder(URI.create(url))
                        .method(
                                method,
                                HttpRequest.BodyPublishers.ofString(
                                        JsonMapper.shared().writeValueAsString(body)))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).as("%s", reply.body()).isEqualTo(200);
        return JsonMapper.shared().readTree(reply.body()).path("value");
    }
}
