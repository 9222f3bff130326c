package dev.hotloop.install;

import static dev.hotloop.install.ConversionWebhook.CLIENT_CONFIG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.connection.Pem;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds out whether a running host converts a kind, before the server comes to depend on that. Each method gives the reason
 * if it is known that none does.
 *
 * @param spec of the schema that is to be served
 */
record ConversionCheck(WebhookEndpoint hosts, JsonNode spec) {
    private static final int TIMEOUT_MILLIS = 5000;

    /** Whether the wanted spec asks more of a webhook than the served one does. */
    static boolean isNeeded(JsonNode served, JsonNode wanted) {
        return SchemaComparison.converts(wanted)
                && (!Documents.says(served.at(CLIENT_CONFIG), wanted.at(CLIENT_CONFIG))
                        || wanted.path("versions")
                                .valueStream()
                                .map(SchemaComparison::nameOf)
                                .anyMatch(name ->
                                        SchemaComparison.version(served, name).isMissingNode()));
    }

    /** Asks from this machine, for each version, and writes nothing. This machine may be unable to reach a host. */
    Optional<String> directly() {
        return new Polling(hosts.patience())
                .until(
                        () -> spec.path("versions")
                                .valueStream()
                                .flatMap(version -> refusal(SchemaComparison.apiVersion(spec, version)).stream())
                                .findFirst(),
                        Optional::isEmpty)
                .map(ConversionCheck::refused);
    }

    /** Has the API server ask, which takes a write and tells nothing of single versions. */
    Optional<String> throughServer() {
        String path = ConversionWebhook.path(spec);
        WebhookProbe.Answer answer =
                new WebhookProbe(hosts).ask(WebhookConfiguration.VALIDATING, List.of(path), hosts.patience());
        return answer.has(path) ? Optional.empty() : Optional.of(refused("the API server says: " + answer.message()));
    }

    private static String refused(String reason) {
        return "no host converts between its versions (" + reason + "), so the jar must be deployed first";
    }

    private Optional<String> refusal(String apiVersion) {
        String url = spec.at(CLIENT_CONFIG).path("url").asString("");
        try {
            // Unlike HttpClient, this tells a refused connection from a name that only the server can resolve.
            return URI.create(url).toURL().openConnection(Proxy.NO_PROXY) instanceof HttpsURLConnection to
                    ? review(to, apiVersion)
                    : Optional.empty();
        } catch (ConnectException e) {
            String server = hosts.provider().plane().access().server();
            return isLoopback(url) && !isLoopback(server) ? Optional.empty() : Optional.of("nothing listens at " + url);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException | JacksonException unknown) {
            // A Service has no URL, and a host may admit no caller but the API server.
            return Optional.empty();
        }
    }

    /** Sends a review without objects. */
    private Optional<String> review(HttpsURLConnection connection, String apiVersion)
            throws IOException, GeneralSecurityException {
        ObjectNode review = Documents.JSON
                .createObjectNode()
                .put("apiVersion", "apiextensions.k8s.io/v1")
                .put("kind", "ConversionReview");
        review.putObject("request")
                .put("uid", UUID.randomUUID().toString())
                .put("desiredAPIVersion", apiVersion)
                .putArray("objects");
        String caBundle = spec.at(CLIENT_CONFIG).path("caBundle").asString("");
        if (!caBundle.isEmpty()) {
            SSLContext tls =
                    Pem.context(null, new String(Base64.getMimeDecoder().decode(caBundle), UTF_8));
            connection.setSSLSocketFactory(tls.getSocketFactory());
        }
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setRequestProperty("Connection", "close");
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
            out.write(review.toString().getBytes(UTF_8));
        }
        int status = connection.getResponseCode();
        if (status != 200) {
            connection.disconnect();
            return status == 401 || status == 403
                    ? Optional.empty()
                    : Optional.of(connection.getURL() + " answers HTTP " + status);
        }
        try (InputStream in = connection.getInputStream()) {
            JsonNode result = Documents.JSON.readTree(in).at("/response/result");
            return result.path("status").asString("").equals("Success")
                    ? Optional.empty()
                    : Optional.of(result.path("message").asString("it refuses " + apiVersion));
        }
    }

    private static boolean isLoopback(String url) {
        return String.valueOf(URI.create(url).getHost()).matches("localhost|127\\.[0-9.]+|\\[::1]");
    }
}
