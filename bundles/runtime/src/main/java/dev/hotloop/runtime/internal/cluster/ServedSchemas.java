package dev.hotloop.runtime.internal.cluster;

import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import dev.hotloop.runtime.spi.Conversion;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Compares the schemas in a jar with those that the server serves. */
public final class ServedSchemas {
    private static final Logger LOG = LoggerFactory.getLogger(ServedSchemas.class);
    private static final Duration REQUEST_LIMIT = Duration.ofSeconds(3);
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private final long start = System.nanoTime();
    private final Server server;
    private final ServerInfo info;
    private final String conversions;

    private ServedSchemas(Server server, ServerInfo info, String conversions) {
        this.conversions = conversions;
        this.server = server;
        this.info = info;
    }

    /** A line for each thing that the jar could not read. What the server does not tell in time counts as readable. */
    public static List<String> unreadableBy(Path jar, ClusterConnection cluster) {
        List<String> problems = new ArrayList<>();
        ServerInfo info = cluster.topology().serverInfo();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            if (info != null) {
                new ServedSchemas(cluster.server(() -> REQUEST_LIMIT), info, conversions(zip))
                        .check(documents(zip), problems);
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("The kinds in {} were not compared with those that are served: {}", jar, e.toString());
        }
        return problems;
    }

    public static List<String> convertersMissingIn(Path jar, ClusterConnection cluster) {
        return unreadableBy(jar, cluster).stream()
                .filter(problem -> problem.contains(Readability.NEEDS_CONVERTER))
                .toList();
    }

    private static String conversions(ZipFile jar) throws IOException {
        ZipEntry entry = jar.getEntry(Conversion.FILE);
        return entry == null ? "" : new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8);
    }

    private static List<JsonNode> documents(ZipFile jar) throws IOException {
        List<JsonNode> documents = new ArrayList<>();
        for (ZipEntry entry : Collections.list(jar.entries())) {
            if (entry.getName().matches("META-INF/hotloop/[^/]*\\.(ya?ml|json)")) {
                try (InputStream in = jar.getInputStream(entry)) {
                    YAMLMapper.shared()
                            .readerFor(JsonNode.class)
                            .<JsonNode>readValues(in)
                            .readAll(documents);
                }
            }
        }
        return documents;
    }

    private void check(List<JsonNode> documents, List<String> problems) throws IOException {
        for (JsonNode export : ofKind(documents, "APIExport")) {
            JsonNode live = info.plain() || export.at("/spec/resources").isEmpty()
                    ? MissingNode.getInstance()
                    : get("apis.kcp.io/v1alpha2/apiexports/" + nameOf(export));
            for (JsonNode resource : export.at("/spec/resources")) {
                for (JsonNode own : ofKind(documents, "APIResourceSchema")) {
                    if (nameOf(own).equals(resource.path("schema").asString(""))) {
                        JsonNode served = served(resource, live);
                        if (served.has("spec")) {
                            Readability.problems(own, served, Conversion.versionsIn(conversions, idOf(resource)))
                                    .forEach(problem -> problems.add(idOf(resource) + ": " + problem));
                        }
                    }
                }
            }
        }
    }

    /** Missing if the kind is not installed, or is known to have the jar's own schema. */
    private JsonNode served(JsonNode resource, JsonNode liveExport) throws IOException {
        if (info.plain()) {
            return get("apiextensions.k8s.io/v1/customresourcedefinitions/" + idOf(resource));
        }
        for (JsonNode live : liveExport.at("/spec/resources")) {
            if (idOf(live).equals(idOf(resource)) && !live.path("schema").equals(resource.path("schema"))) {
                return get("apis.kcp.io/v1alpha1/apiresourceschemas/"
                        + live.path("schema").asString());
            }
        }
        return MissingNode.getInstance();
    }

    private JsonNode get(String path) throws IOException {
        if (System.nanoTime() - start > LIMIT.toNanos()) {
            throw new IOException("the server is too slow");
        }
        Reply reply = server.send("GET", info.direct(info.provider()) + "/apis/" + path, null);
        if (!reply.ok() && reply.status() != 404) {
            throw new IOException(reply.message());
        }
        return reply.ok() ? reply.json() : MissingNode.getInstance();
    }

    private static List<JsonNode> ofKind(List<JsonNode> documents, String kind) {
        return documents.stream()
                .filter(document ->
                        document != null && document.path("kind").asString("").equals(kind))
                .toList();
    }

    private static String nameOf(JsonNode object) {
        return object.at("/metadata/name").asString("");
    }

    private static String idOf(JsonNode resource) {
        return resource.path("name").asString("") + "." + resource.path("group").asString("");
    }
}
