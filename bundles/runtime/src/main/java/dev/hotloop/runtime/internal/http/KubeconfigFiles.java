package dev.hotloop.runtime.internal.http;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Some kubeconfig files, seen as one: for each name, and for the current context, the first file wins. */
final class KubeconfigFiles {
    private final Map<Path, JsonNode> files;

    /** A cluster, user or context, with the file that its relative paths start from. */
    record Entry(String section, String name, JsonNode json, Path file) {
        String text(String field) {
            return json.path(field).asString("").strip();
        }

        Path resolve(String path) {
            return file.resolveSibling(path).normalize();
        }

        KubeconfigException wrong(String complaint) {
            return new KubeconfigException(
                    "The " + section + " '" + name + "' in kubeconfig " + file + " " + complaint);
        }
    }

    private KubeconfigFiles(Map<Path, JsonNode> files) {
        this.files = files;
    }

    /** Skips missing files, so long as one exists. */
    static KubeconfigFiles read(List<Path> paths) {
        Map<Path, JsonNode> files = new LinkedHashMap<>();
        paths.stream().filter(Files::exists).forEach(path -> files.put(path, parse(path)));
        if (files.isEmpty()) {
            throw new KubeconfigException("The kubeconfig " + names(paths)
                    + " does not exist. Name one with --kubeconfig, or get one from `hotloop sandbox`.");
        }
        return new KubeconfigFiles(files);
    }

    /** @param name empty for the current one */
    Entry context(String name) {
        String chosen = name;
        for (JsonNode file : files.values()) {
            chosen = chosen.isEmpty() ? file.path("current-context").asString("") : chosen;
        }
        List<Entry> contexts = entries("context");
        if (!chosen.isEmpty()) {
            return named("context", chosen);
        }
        if (contexts.size() == 1) {
            return contexts.get(0);
        }
        throw new KubeconfigException("The kubeconfig " + names(files.keySet()) + " has no current context. "
                + (contexts.isEmpty()
                        ? "Check that it is a kubeconfig."
                        : "Choose one with --context: " + list(contexts) + "."));
    }

    Entry named(String section, String name) {
        List<Entry> entries = entries(section);
        return entries.stream()
                .filter(entry -> entry.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new KubeconfigException(
                        "The kubeconfig " + names(files.keySet()) + " has no " + section + " '" + name + "'. "
                                + (entries.isEmpty() ? "Add it." : "Add it, or use one of: " + list(entries) + ".")));
    }

    /** Text as editors save it: UTF-8, or UTF-16 with a byte order mark. */
    static String decode(byte[] bytes) {
        boolean wide = bytes.length >= 2 && (bytes[0] & 0xfe) == 0xfe && (bytes[0] ^ bytes[1]) == 1;
        String text = new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private List<Entry> entries(String section) {
        List<Entry> entries = new ArrayList<>();
        files.forEach((path, json) -> json.path(section + "s")
                .forEach(item ->
                        entries.add(new Entry(section, item.path("name").asString(""), item.path(section), path))));
        return entries;
    }

    private static JsonNode parse(Path path) {
        try {
            String text = decode(Files.readAllBytes(path));
            // Like kubectl, this reads only the first document.
            return text.stripLeading().startsWith("{")
                    ? JsonMapper.shared().readTree(text)
                    : YAMLMapper.shared()
                            .reader()
                            .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                            .readTree(text);
        } catch (IOException e) {
            throw new KubeconfigException(
                    "The kubeconfig " + path + " cannot be read. Check that it is a file you may read.");
        } catch (JacksonException e) {
            // The parser's own message quotes the text, which may be a token.
            String near = e.getLocation() == null
                    ? ""
                    : " near line " + Math.max(1, e.getLocation().getLineNr());
            throw new KubeconfigException(
                    "The kubeconfig " + path + " is not valid YAML or JSON" + near + ". Correct it.");
        }
    }

    private static String list(List<Entry> entries) {
        return entries.stream().map(Entry::name).distinct().collect(Collectors.joining(", "));
    }

    private static String names(Iterable<Path> paths) {
        List<String> names = new ArrayList<>();
        paths.forEach(path -> names.add(path.toString()));
        return String.join(", ", names);
    }
}
