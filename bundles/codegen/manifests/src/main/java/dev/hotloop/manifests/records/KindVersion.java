package dev.hotloop.manifests.records;

import dev.hotloop.manifests.ManifestException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One served version of a CustomResourceDefinition or APIResourceSchema. */
record KindVersion(String group, String version, String kind, String plural, boolean namespaced, JsonNode schema) {
    private static final String LABEL = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";

    /** Unlike Jackson's YAML reader this follows anchors and merge keys. Some projects' CRDs have many megabytes. */
    private static final LoadSettings YAML = LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setCodePointLimit(Integer.MAX_VALUE)
            .build();

    /** Objects of other kinds are passed over, since projects ship their CRDs in one file with the rest. */
    static List<KindVersion> in(Path file) {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw new ManifestException("there is no file " + file + "; correct the path");
        }
        List<KindVersion> found = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file)) {
            for (Object document : new Load(YAML).loadAllFromInputStream(in)) {
                collect(JsonMapper.shared().valueToTree(document), file, found);
            }
        } catch (IOException e) {
            throw new ManifestException(file + " cannot be read (" + e + "); check its permissions");
        } catch (YamlEngineException | JacksonException e) {
            String problem = String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " ");
            throw new ManifestException(
                    file + " cannot be read as YAML in UTF-8 or UTF-16 (" + problem + "); correct it");
        } catch (StackOverflowError e) {
            throw new ManifestException(
                    file + " is nested too deeply, or has an anchor that contains itself; correct it");
        }
        if (found.isEmpty()) {
            throw new ManifestException(file + " holds no CustomResourceDefinition or APIResourceSchema with a served"
                    + " version; save one with `kubectl get crd NAME -o yaml`");
        }
        return found;
    }

    private static void collect(JsonNode object, Path file, List<KindVersion> found) {
        String type = object.path("kind").asString("");
        if (object.isArray() || type.endsWith("List")) {
            for (JsonNode item : object.isArray() ? object : object.path("items")) {
                // The items of a server's own list name no kind.
                collect(item, item.path("kind").asString(type.replaceFirst("List$", "")), file, found);
            }
        } else {
            collect(object, type, file, found);
        }
    }

    private static void collect(JsonNode object, String type, Path file, List<KindVersion> found) {
        boolean crd = type.equals("CustomResourceDefinition");
        if (!crd && !type.equals("APIResourceSchema")) {
            return;
        }
        String where = "the " + type + " '" + object.at("/metadata/name").asString("") + "' in " + file;
        if (object.path("apiVersion").asString("").equals("apiextensions.k8s.io/v1beta1")) {
            throw new ManifestException(where + " is of v1beta1, which Kubernetes no longer serves; use its v1");
        }
        JsonNode spec = object.path("spec");
        if (!spec.path("versions").isArray()) {
            throw new ManifestException(where + " has no list spec.versions; correct it");
        }
        for (JsonNode version : spec.path("versions")) {
            if (version.path("served").asBoolean(true)) {
                JsonNode schema = version.at(crd ? "/schema/openAPIV3Schema" : "/schema");
                String name = checked(version, "/name", LABEL, where);
                if (!schema.isObject()) {
                    throw new ManifestException(where + " has no schema for the version " + name + "; add one");
                }
                found.add(new KindVersion(
                        checked(spec, "/group", "(" + LABEL + "(\\." + LABEL + ")*)?", where),
                        name,
                        checked(spec, "/names/kind", "(?i)[a-z][a-z0-9-]{0,62}", where),
                        checked(spec, "/names/plural", LABEL, where),
                        checked(spec, "/scope", "Namespaced|Cluster", where).equals("Namespaced"),
                        schema));
            }
        }
    }

    private static String checked(JsonNode parent, String pointer, String pattern, String where) {
        JsonNode value = parent.at(pointer);
        if (!value.isString() || !value.asString().matches(pattern)) {
            throw new ManifestException(where + " has " + (value.isMissingNode() ? "nothing" : value) + " as its "
                    + pointer.substring(1).replace('/', '.') + ", which a server would refuse; correct it");
        }
        return value.asString();
    }

    @Override
    public String toString() {
        return kind + " of " + group + "/" + version;
    }
}
