package dev.hotloop.deployer.internal.source;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import land.oras.ContainerRef;
import land.oras.auth.AuthStore;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The credentials that {@code docker login}, {@code podman login} and {@code oras login} store. The files are read anew
 * for each lookup.
 *
 * <p>The SDK runs the credential helpers. It does not read the entries under {@code auths}: it rejects a whole file if one
 * password has a colon, and misses a key that is written as a URL.
 *
 * @param files the first that has credentials for a registry counts
 */
record DockerConfig(List<Path> files) {
    static DockerConfig of(Map<String, String> environment) {
        List<Path> files = new ArrayList<>();
        variable(environment, "REGISTRY_AUTH_FILE").ifPresent(files::add);
        files.add(variable(environment, "DOCKER_CONFIG")
                .orElseGet(() -> variable(environment, "HOME")
                        .orElse(Path.of(System.getProperty("user.home")))
                        .resolve(".docker"))
                .resolve("config.json"));
        variable(environment, "XDG_RUNTIME_DIR").ifPresent(folder -> files.add(folder.resolve("containers/auth.json")));
        return new DockerConfig(files);
    }

    /** The value of an Authorization header for the reference's host, or empty. */
    String authorization(ContainerRef reference) throws IOException {
        for (Path file : files) {
            if (Files.exists(file)) {
                JsonNode config = read(file);
                Optional<String> found = stored(config, reference, file);
                found = found.isPresent() ? found : fromHelper(config, reference);
                if (found.isPresent()) {
                    return "Basic "
                            + Base64.getEncoder().encodeToString(found.get().getBytes(StandardCharsets.UTF_8));
                }
            }
        }
        return "";
    }

    private static JsonNode read(Path file) throws IOException {
        try {
            return JsonMapper.shared().readTree(Files.readAllBytes(file));
        } catch (JacksonException e) {
            // Its message would quote the file.
            throw SourceException.unavailable(file + " is not valid JSON. Correct it, or log in again.");
        }
    }

    /** {@code user:password}, from the entry with the longest key that the repository's address starts with. */
    private static Optional<String> stored(JsonNode config, ContainerRef reference, Path file) {
        String address = reference.getRegistry() + "/" + reference.getFullRepository() + "/";
        return config.path("auths").properties().stream()
                .map(entry ->
                        Map.entry(entry.getKey().replaceFirst("^https?://([^/]*).*|/$", "$1") + "/", entry.getValue()))
                .filter(entry -> address.regionMatches(
                        true, 0, entry.getKey(), 0, entry.getKey().length()))
                .max(Comparator.comparingInt(entry -> entry.getKey().length()))
                .flatMap(entry -> userAndPassword(entry.getValue(), file));
    }

    private static Optional<String> userAndPassword(JsonNode entry, Path file) {
        String encoded = entry.path("auth").asString("");
        if (encoded.isEmpty()) {
            return Optional.of(entry.path("username").asString(""))
                    .filter(user -> !user.isEmpty())
                    .map(user -> user + ":" + entry.path("password").asString(""));
        }
        try {
            return Optional.of(new String(Base64.getMimeDecoder().decode(encoded), StandardCharsets.UTF_8));
        } catch (IllegalArgumentException e) {
            throw SourceException.unavailable("the registry's `auth` in " + file + " is not base64. Log in again.");
        }
    }

    private static Optional<String> fromHelper(JsonNode config, ContainerRef reference) throws IOException {
        if (!config.has("credHelpers") && !config.has("credsStore")) {
            return Optional.empty();
        }
        ObjectNode helpers = ((ObjectNode) config).deepCopy().retain("credHelpers", "credsStore");
        helpers.putObject("auths");
        Path file = Files.createTempFile("hotloop-helpers", ".json");
        try {
            Files.writeString(file, helpers.toString());
            return Optional.ofNullable(AuthStore.newStore(List.of(file)).get(reference))
                    .map(found -> found.username() + ":" + found.password());
        } finally {
            Files.delete(file);
        }
    }

    private static Optional<Path> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isBlank())
                .map(Path::of);
    }
}
