package dev.hotloop.manifests;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What one jar asks for.
 *
 * @param jar its bundle's symbolic name, which all its versions share; empty if it is no bundle
 * @param exports its own part of each export
 * @param uses its {@code @Uses}, each as an export with at most one claim. The name is empty for direct use, and
 *     {@code initializing:TYPE} or {@code terminating:TYPE} for the workspaces of a WorkspaceType.
 */
public record Declaration(String jar, List<Export> exports, List<Export> uses, List<Webhook> webhooks) {
    private static final String NAMESPACE = "hotloop.uses";

    static Declaration of(Path root, List<Export> exports) throws IOException {
        Path file = root.resolve(JarFile.MANIFEST_NAME);
        if (!Files.exists(file)) {
            return new Declaration("", exports, List.of(), Webhook.in(root));
        }
        try (InputStream in = Files.newInputStream(file)) {
            Attributes headers = new Manifest(in).getMainAttributes();
            String name = Objects.requireNonNullElse(headers.getValue("Bundle-SymbolicName"), "");
            String capabilities = Objects.requireNonNullElse(headers.getValue("Provide-Capability"), "");
            return new Declaration(name.replaceFirst(";.*", "").strip(), exports, uses(capabilities), Webhook.in(root));
        }
    }

    private static List<Export> uses(String capabilities) {
        List<Export> uses = new ArrayList<>();
        for (String clause : split(capabilities, ',')) {
            List<String> parts = split(clause, ';');
            if (parts.indexOf(NAMESPACE) == 0) {
                Map<String, String> attributes = new HashMap<>();
                parts.forEach(part ->
                        attributes.put(part.replaceFirst("[:=].*", ""), part.replaceAll("^[^=]*=|[\"\\s]", "")));
                String resource = attributes.getOrDefault("resource", "");
                Export.Claimed claim = new Export.Claimed(
                        attributes.getOrDefault("group", ""),
                        resource,
                        "",
                        split(attributes.getOrDefault("verbs", "*"), ','));
                for (String export : exportsOf(attributes)) {
                    uses.add(new Export(export, List.of(), resource.isEmpty() ? List.of() : List.of(claim)));
                }
            }
        }
        return List.copyOf(uses);
    }

    private static List<String> exportsOf(Map<String, String> use) {
        List<String> exports = new ArrayList<>(split(use.getOrDefault("export", ""), ','));
        for (String phase : List.of("initializing", "terminating")) {
            split(use.getOrDefault(phase, ""), ',').forEach(type -> exports.add(phase + ":" + type));
        }
        return exports.isEmpty() ? List.of("") : exports;
    }

    /** Splits where the separator stands outside quotes. */
    private static List<String> split(String text, char separator) {
        return Pattern.compile("(?:[^\"" + separator + "]++|\"[^\"]*+\")++")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .map(String::strip)
                .toList();
    }
}
