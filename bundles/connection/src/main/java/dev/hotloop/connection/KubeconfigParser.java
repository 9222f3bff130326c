package dev.hotloop.connection;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Config;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.api.model.NamedExtension;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads one file into fabric8's model. fabric8's own {@code parseConfig} is not used: unlike kubectl it drops YAML merge
 * keys and fails on an empty file or a second document, and its errors quote the file, tokens included.
 */
final class KubeconfigParser {
    private static final LoadSettings YAML = LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setAllowDuplicateKeys(true)
            .setMaxAliasesForCollections(10_000)
            .setCodePointLimit(64 << 20)
            .build();

    /** kubectl writes null for an empty list. */
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .changeDefaultNullHandling(nulls -> JsonSetter.Value.construct(Nulls.SKIP, Nulls.SKIP))
            .addMixIn(NamedExtension.class, PlainExtension.class)
            .build();

    /** Reads an extension as maps and lists. fabric8's deserializer for it would load the class of every kind. */
    interface PlainExtension {
        @JsonDeserialize
        void setExtension(Object extension);
    }

    private KubeconfigParser() {}

    /** The result has absolute paths only, and a scheme in each server's URL. */
    static Config parse(Path file) {
        String subject = "The kubeconfig " + file;
        try (InputStream in = Files.newInputStream(file)) {
            Iterator<Object> documents =
                    new Load(YAML).loadAllFromInputStream(in).iterator();
            Config config = documents.hasNext() && documents.next() instanceof Map<?, ?> first
                    ? MAPPER.convertValue(first, Config.class)
                    : new Config();
            requireDistinct(subject, "context", config.getContexts().stream().map(NamedContext::getName));
            requireDistinct(subject, "cluster", config.getClusters().stream().map(NamedCluster::getName));
            requireDistinct(subject, "user", config.getUsers().stream().map(NamedAuthInfo::getName));
            config.getClusters().stream()
                    .map(NamedCluster::getCluster)
                    .filter(Objects::nonNull)
                    .forEach(cluster -> normalize(cluster, file));
            for (NamedAuthInfo user : config.getUsers()) {
                user.setUser(Objects.requireNonNullElseGet(user.getUser(), AuthInfo::new));
                normalize(user.getUser(), file);
            }
            return config;
        } catch (MarkedYamlEngineException e) {
            String near = e.getProblemMark()
                    .map(mark -> " near line " + (mark.getLine() + 1))
                    .orElse("");
            throw new KubeconfigException(subject + " is not valid YAML or JSON" + near + ". Correct it.");
        } catch (IOException | YamlEngineException e) {
            boolean unreadable = e instanceof IOException
                    || (e.getCause() instanceof IOException && !(e.getCause() instanceof CharacterCodingException));
            throw new KubeconfigException(subject
                    + (unreadable
                            ? " cannot be read. Check that it is a file you may read."
                            : " is not valid YAML or JSON in UTF-8. Correct it, and save it as UTF-8."));
        } catch (JacksonException e) {
            String field = e.getPath().stream()
                    .map(step ->
                            step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                    .collect(Collectors.joining());
            throw new KubeconfigException(subject + " has a value of the wrong type at " + field + ". Correct it.");
        } catch (InvalidPathException e) {
            throw new KubeconfigException(subject + " names a file by an impossible path. Correct it.");
        }
    }

    /** kubectl refuses such a file too, while fabric8 would silently take the last entry. */
    private static void requireDistinct(String subject, String section, Stream<String> names) {
        Set<String> seen = new HashSet<>();
        names.forEach(name -> {
            if (!seen.add(name)) {
                throw new KubeconfigException(subject + " has the " + section + " '" + name + "' twice. Remove one.");
            }
        });
    }

    private static void normalize(Cluster cluster, Path file) {
        // Given a server without a scheme, fabric8 would connect to it, and fall back to plain HTTP.
        String server = Objects.requireNonNullElse(cluster.getServer(), "").strip();
        cluster.setServer(server.matches("https?://.*") ? server : "https://" + server);
        cluster.setCertificateAuthority(absolute(cluster.getCertificateAuthority(), file));
    }

    private static void normalize(AuthInfo user, Path file) {
        user.setClientCertificate(absolute(user.getClientCertificate(), file));
        user.setClientKey(absolute(user.getClientKey(), file));
        user.setTokenFile(absolute(user.getTokenFile(), file));
        ExecConfig exec = user.getExec();
        if (exec != null && exec.getCommand() != null && exec.getCommand().contains("/")) {
            exec.setCommand(absolute(exec.getCommand(), file));
        }
    }

    private static @Nullable String absolute(@Nullable String path, Path file) {
        return path == null || path.isBlank()
                ? null
                : file.resolveSibling(path.strip()).normalize().toString();
    }
}
