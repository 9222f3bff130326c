package dev.hotloop.deployer.internal.source;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import land.oras.ContainerRef;
import land.oras.Layer;
import land.oras.Manifest;
import land.oras.exception.OrasException;
import land.oras.utils.Const;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads one artifact from a registry, over plain HTTP if that is on loopback. For one thread.
 *
 * <p>The ORAS SDK supplies references, manifests and credential helpers, but not the requests. Its client follows any
 * number of redirects, also to plain HTTP, gives the credentials to a redirect's target if that asks or redirects again,
 * and limits neither the size of a manifest nor the time of a request.
 */
final class OciRepository {
    private static final String MANIFESTS = Const.DEFAULT_MANIFEST_MEDIA_TYPE + ", " + Const.DOCKER_MANIFEST_MEDIA_TYPE
            + ", " + Const.DEFAULT_INDEX_MEDIA_TYPE;
    private static final String SHA256 = "sha256:";

    private final ContainerRef reference;
    private final String scheme;
    private final Http http;
    private final DockerConfig credentials;
    private String authorization = "";
    /** The host whose credentials count: the registry, or its token service. */
    private String loginHost;

    OciRepository(Source source, Http http, DockerConfig credentials) {
        // Parsed with its own host, a name without a dot would be looked up in the SDK's default registry.
        this.reference = ContainerRef.parse("host.invalid" + source.uri().getRawPath())
                .forRegistry(Source.hostAndPort(source.uri()));
        this.scheme = Source.isLoopback(source.uri()) ? "http://" : "https://";
        this.http = http;
        this.credentials = credentials;
        this.loginHost = reference.getRegistry();
    }

    /** The SHA-256 of the artifact's jar: the expected one if the artifact has it, else of its only file or only jar. */
    String jarHash(String expected) throws IOException {
        List<Layer> files = manifest().getLayers();
        if (files.stream().anyMatch(file -> (SHA256 + expected).equals(file.getDigest()))) {
            return expected;
        }
        List<String> jars = files.stream()
                .filter(file -> files.size() == 1
                        || file.getAnnotations()
                                .getOrDefault(Const.ANNOTATION_TITLE, "")
                                .endsWith(".jar"))
                .map(file -> String.valueOf(file.getDigest()))
                .filter(digest -> digest.matches(SHA256 + "[0-9a-f]{64}"))
                .toList();
        if (jars.size() != 1) {
            throw SourceException.wrong("the artifact has " + jars.size()
                    + " jars. Push exactly one, as `oras push REFERENCE my.jar` does.");
        }
        return jars.get(0).substring(SHA256.length());
    }

    Http.Response blob(String sha256) throws IOException {
        return get(reference.withDigest(SHA256 + sha256).getBlobsPath(null), "*/*");
    }

    private Manifest manifest() throws IOException {
        try (Http.Response response = get(reference.getManifestsPath(), MANIFESTS)) {
            if (response.status == HTTP_NOT_FOUND) {
                throw SourceException.unavailable(
                        "the registry has no such artifact. Push it, or correct the address.");
            }
            byte[] json = response.document();
            String digest = reference.getDigest();
            if (digest != null && !digest.equals(SHA256 + Sha256.of(json))) {
                throw SourceException.wrong("the registry sent a manifest with another digest.");
            }
            return Manifest.fromJson(new String(json, UTF_8));
        } catch (OrasException e) {
            throw SourceException.unavailable("the answer is no OCI manifest. Check that the host is a registry.");
        }
    }

    /** Credentials are looked up only when the registry itself asks for them. */
    private Http.Response get(String path, String accept) throws IOException {
        URI uri = URI.create(scheme + path);
        Http.Response response = http.get(uri, accept, authorization);
        if (response.status == HTTP_UNAUTHORIZED && Source.sameOrigin(uri, response.uri)) {
            String challenge = response.header("WWW-Authenticate");
            response.close();
            authorization =
                    challenge.matches("(?i)bearer .*") ? token(uri, challenge) : credentials.authorization(reference);
            response = http.get(uri, accept, authorization);
        }
        return unlessRefused(response);
    }

    /** A token service on another host gets only credentials that are stored for that host. */
    private String token(URI registry, String challenge) throws IOException {
        URI realm = Http.follow(registry, parameter(challenge, "realm"));
        ContainerRef login = realm.getHost().equalsIgnoreCase(registry.getHost())
                ? reference
                : reference.forRegistry(Source.hostAndPort(realm));
        URI request = URI.create(realm + (realm.getRawQuery() == null ? "?" : "&")
                + "service=" + URLEncoder.encode(parameter(challenge, "service"), UTF_8)
                + "&scope=" + URLEncoder.encode("repository:" + reference.getFullRepository() + ":pull", UTF_8));
        loginHost = login.getRegistry();
        try (Http.Response response =
                unlessRefused(http.get(request, "application/json", credentials.authorization(login)))) {
            JsonNode answer = JsonMapper.shared().readTree(response.document());
            String token = answer.path(answer.hasNonNull("token") ? "token" : "access_token")
                    .asString("");
            if (token.matches("\\p{Graph}+")) {
                return "Bearer " + token;
            }
        } catch (JacksonException e) {
            // Its message would quote the answer.
        }
        throw SourceException.unavailable(Source.origin(realm) + " answers without a token.");
    }

    private Http.Response unlessRefused(Http.Response response) {
        if (response.status == HTTP_UNAUTHORIZED || response.status == HTTP_FORBIDDEN) {
            response.close();
            throw SourceException.unavailable(
                    "%s refuses access (HTTP %d). Put valid credentials for %s into %s on the host."
                            .formatted(
                                    Source.origin(response.uri),
                                    response.status,
                                    loginHost,
                                    credentials.files().get(0)));
        }
        return response;
    }

    private static String parameter(String challenge, String name) {
        Matcher found = Pattern.compile("(?i)\\b" + name + "=\"?([^\",]*)").matcher(challenge);
        return found.find() ? found.group(1) : "";
    }
}
