package dev.hotloop.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The webhook through which the server has a host convert objects between versions. */
final class ConversionWebhook {
    private static final String CLIENT_CONFIG = "/conversion/webhook/clientConfig";
    private static final String KEPT = "hotloop.dev/kept";
    private static final String UNCONVERTED = "hotloop.dev/unconverted";
    private static final int TIMEOUT_MILLIS = 10_000;

    private ConversionWebhook() {}

    /** Gives an APIResourceSchema that needs a webhook, and names none, the hosts' address and a name of its own. */
    static void address(ObjectNode schema, Function<String, ObjectNode> clientConfig) {
        ObjectNode spec = schema.withObjectProperty("spec");
        if (SchemaComparison.converts(spec) && spec.at(CLIENT_CONFIG).isMissingNode()) {
            ObjectNode webhook = spec.withObject("/conversion/webhook");
            webhook.putArray("conversionReviewVersions").add("v1");
            webhook.set(
                    "clientConfig",
                    clientConfig.apply("/convert/" + spec.path("group").asString() + "/"
                            + spec.at("/names/plural").asString()));
            Documents.extendName(schema, Authorship.hash("", webhook));
        }
    }

    /** Why the host could not convert the object, if so. */
    static Optional<String> failureOf(JsonNode object) {
        return object.at("/metadata/annotations").path(UNCONVERTED).stringValueOpt();
    }

    /** Whether the object may hold values that it shows only when it is read in the given version. */
    static boolean keepsValuesOf(JsonNode object, String version) {
        // JSON with a key for each version, unless it is long.
        String kept = object.at("/metadata/annotations").path(KEPT).asString("{}");
        return failureOf(object).isPresent() || !kept.startsWith("{") || kept.contains("\"" + version + "\":");
    }

    /**
     * Asks the wanted spec's webhook whether it converts to each version, unless the server relies on that already.
     *
     * @param refuse gets the reason if it is known not to
     * @param warn gets the reason if it cannot be asked from this machine
     */
    static void check(JsonNode served, JsonNode wanted, Consumer<String> refuse, Consumer<String> warn) {
        JsonNode config = wanted.at(CLIENT_CONFIG);
        List<JsonNode> versions = FieldComparison.values(wanted.path("versions"));
        boolean known = Documents.says(served.at(CLIENT_CONFIG), config)
                && versions.stream()
                        .map(SchemaComparison::nameOf)
                        .noneMatch(
                                name -> SchemaComparison.version(served, name).isMissingNode());
        if (!SchemaComparison.converts(wanted) || known) {
            return;
        }
        String unknown = "it is unknown whether a running host converts between the versions, since ";
        if (!config.has("url")) {
            warn.accept(unknown + "only the server reaches its Service");
            return;
        }
        String url = config.path("url").asString();
        String remedy = "), so the jar must be deployed first";
        try {
            for (JsonNode version : versions) {
                Optional<String> refusal = refusal(config, SchemaComparison.apiVersion(wanted, version));
                if (refusal.isPresent()) {
                    refuse.accept("no host converts to " + SchemaComparison.nameOf(version) + " at " + url + " ("
                            + refusal.get() + remedy);
                    return;
                }
            }
        } catch (ConnectException e) {
            refuse.accept("no host converts at " + url + " (" + e.getMessage() + remedy);
        } catch (SSLException | GeneralSecurityException | IllegalArgumentException | JacksonException e) {
            refuse.accept("the server could not use the webhook at " + url + " (" + e.getMessage() + ")");
        } catch (IOException e) {
            warn.accept(unknown + url + " cannot be reached from here (" + e.getMessage() + ")");
        }
    }

    /** Sends a review without objects. */
    private static Optional<String> refusal(JsonNode config, String apiVersion)
            throws IOException, GeneralSecurityException {
        ObjectNode review = Documents.JSON
                .createObjectNode()
                .put("apiVersion", "apiextensions.k8s.io/v1")
                .put("kind", "ConversionReview");
        review.putObject("request")
                .put("uid", UUID.randomUUID().toString())
                .put("desiredAPIVersion", apiVersion)
                .putArray("objects");
        // Unlike HttpClient, this tells a refused connection from a name that only the server can resolve.
        if (!(URI.create(config.path("url").asString()).toURL().openConnection(Proxy.NO_PROXY)
                instanceof HttpsURLConnection connection)) {
            throw new SSLException("it is not https");
        }
        try {
            if (config.has("caBundle")) {
                connection.setSSLSocketFactory(
                        trusting(config.path("caBundle").asString()).getSocketFactory());
            }
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(review.toString().getBytes(UTF_8));
            }
            if (connection.getResponseCode() != 200) {
                return Optional.of("HTTP " + connection.getResponseCode());
            }
            try (InputStream in = connection.getInputStream()) {
                JsonNode result = Documents.JSON.readTree(in).at("/response/result");
                return result.path("status").asString("").equals("Success")
                        ? Optional.empty()
                        : Optional.of(result.path("message").asString("no reason given"));
            }
        } finally {
            connection.disconnect();
        }
    }

    private static SSLContext trusting(String caBundle) throws IOException, GeneralSecurityException {
        KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
        authorities.load(null, null);
        for (Certificate authority : CertificateFactory.getInstance("X.509")
                .generateCertificates(
                        new ByteArrayInputStream(Base64.getMimeDecoder().decode(caBundle)))) {
            authorities.setCertificateEntry("ca" + authorities.size(), authority);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(authorities);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
