package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.internal.client.Rights;
import dev.hotloop.runtime.schema.Uses;
import dev.hotloop.runtime.spi.Stage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleRevision;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reads a bundle's rights from its jar: the APIExports that it carries, and its {@link Uses}. */
final class Declarations {
    private static final Logger LOG = LoggerFactory.getLogger(Declarations.class);

    /** The header of the empty bundles in whose name the test kit registers a test's own objects. */
    private static final String TEST_BUNDLE = "Hotloop-Test-Bundle";

    private Declarations() {}

    static Rights of(Bundle bundle, String name) {
        if (bundle.getBundleId() == Constants.SYSTEM_BUNDLE_ID
                || bundle.getHeaders("").get(TEST_BUNDLE) != null) {
            return Rights.ALL;
        }
        Rights rights = new Rights(name);
        BundleRevision revision = bundle.adapt(BundleRevision.class);
        if (revision == null) {
            // It has been uninstalled.
            return rights;
        }
        revision.getDeclaredCapabilities(Uses.NAMESPACE).forEach(use -> addUse(rights, use.getAttributes()));
        Enumeration<String> files = bundle.getEntryPaths("META-INF/hotloop");
        for (String file : files == null ? List.<String>of() : Collections.list(files)) {
            if (file.matches(".*\\.(ya?ml|json)")) {
                try (InputStream in = bundle.getEntry(file).openStream()) {
                    addExports(rights, new String(in.readAllBytes(), StandardCharsets.UTF_8));
                } catch (IOException | JacksonException e) {
                    LOG.warn("{} in {} cannot be read, so it declares nothing: {}", file, name, e.toString());
                }
            }
        }
        return rights;
    }

    private static void addExports(Rights rights, String yaml) {
        // The schemas are most of the text, and are not parsed.
        for (String document : yaml.split("(?m)^---", -1)) {
            if (document.contains("APIExport")) {
                JsonNode object = YAMLMapper.shared().readTree(document);
                if (object.path("kind").asString("").equals("APIExport")) {
                    addExport(rights, object);
                }
            }
        }
    }

    private static void addExport(Rights rights, JsonNode export) {
        String name = export.at("/metadata/name").asString("");
        rights.allowExport(name);
        for (JsonNode served : export.at("/spec/resources")) {
            rights.allow(
                    name, served.path("group").asString(""), served.path("name").asString(""), List.of("*"));
        }
        for (JsonNode claim : export.at("/spec/permissionClaims")) {
            rights.allow(
                    name,
                    claim.path("group").asString(""),
                    claim.path("resource").asString(""),
                    claim.path("verbs").valueStream().map(JsonNode::asString).toList());
        }
    }

    private static void addUse(Rights rights, Map<String, Object> use) {
        String group = String.valueOf(use.getOrDefault("group", ""));
        String resource = String.valueOf(use.getOrDefault("resource", ""));
        List<String> exports = new ArrayList<>(strings(use.getOrDefault("export", "")));
        for (Stage.Phase phase : Stage.Phase.values()) {
            strings(use.getOrDefault(phase.word, "")).stream()
                    .filter(type -> !type.isEmpty())
                    .forEach(type -> exports.add(new Stage(phase, type.trim()).export()));
        }
        for (String export : exports) {
            if (resource.isEmpty()) {
                rights.allowExport(export);
            } else {
                rights.allow(export, group, resource, strings(use.getOrDefault("verbs", "*")));
            }
        }
    }

    private static List<String> strings(Object attribute) {
        if (attribute instanceof Collection<?> list) {
            return list.isEmpty()
                    ? List.of("")
                    : list.stream().map(String::valueOf).toList();
        }
        return List.of(attribute.toString());
    }
}
