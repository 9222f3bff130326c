package dev.hotloop.manifests;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** Streams of API objects as YAML. */
public final class Yaml {
    // Strings stay quoted: Kubernetes reads YAML 1.1, in which a bare y, no or 1e3 is not a string.
    private static final YAMLMapper MAPPER = YAMLMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(YAMLWriteFeature.SPLIT_LINES)
            .build();

    private Yaml() {}

    /**
     * The objects in a text of any number of documents.
     *
     * @param source what to call the text in a message
     * @throws ManifestException if the text is not YAML, or a document is not an object
     */
    public static List<ObjectNode> read(String text, String source) {
        List<ObjectNode> objects = new ArrayList<>();
        try (JsonParser parser = MAPPER.createParser(text)) {
            while (parser.nextToken() != null) {
                JsonNode document = MAPPER.readTree(parser);
                if (document instanceof ObjectNode object) {
                    objects.add(object);
                } else if (!document.isNull()
                        && !(document.isString() && document.asString().isEmpty())) {
                    throw new ManifestException(source + " holds a document that is not an API object; remove it");
                }
            }
        } catch (JacksonException e) {
            String problem = e.getOriginalMessage().strip().replaceAll("\\s+", " ");
            throw new ManifestException(source + " is not valid YAML (" + problem + "); correct it");
        }
        return objects;
    }

    public static String write(List<? extends JsonNode> objects) {
        return objects.stream().map(MAPPER::writeValueAsString).collect(Collectors.joining());
    }
}
