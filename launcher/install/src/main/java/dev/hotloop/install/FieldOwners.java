package dev.hotloop.install;

import dev.hotloop.install.FieldSets.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Restates an object's {@code managedFields} in the version that the object was read in. Each entry names its fields as the
 * version of its last write has them, and neither the server nor a conversion ever changes that.
 *
 * <p>A field that both versions have keeps its owners. For any other, only the converter knows where its value came from.
 * So a dry run changes the value, and whoever loses a field by that is an owner. If the server refuses the dry run, as for
 * an immutable field, the owners are all those who had a field that has moved, in the same part (such as {@code spec}).
 * Objects with equal entries share the answers. Thread-safe.
 */
final class FieldOwners {
    private static final int MOST_ANSWERS = 10_000;
    private static final String METADATA = "f:metadata";

    /** Has the server check an update of the object, or of its status. */
    interface DryRun {
        Reply update(ObjectNode changed, boolean status);
    }

    /** A dry run failed for a reason that may pass, such as a conflict. */
    static final class NoAnswer extends Exception {
        private final transient Reply reply;

        NoAnswer(Reply reply) {
            super(reply.message());
            this.reply = reply;
        }

        Reply reply() {
            return reply;
        }
    }

    /** @param owned by each entry of the object */
    private record Question(String owned, List<String> path) {}

    private final JsonNode spec;
    private final JsonNode version;
    private final Map<Question, Optional<List<Set<List<String>>>>> answers = new ConcurrentHashMap<>();

    /** @param version of the spec, in which objects are read */
    FieldOwners(JsonNode spec, JsonNode version) {
        this.spec = spec;
        this.version = version;
    }

    /** The API versions that the object's entries are written in. */
    static Set<String> versionsOf(JsonNode object) {
        return entries(object).stream().map(FieldOwners::versionOf).collect(Collectors.toSet());
    }

    ArrayNode restated(ObjectNode object, DryRun server) throws NoAnswer {
        List<JsonNode> entries = entries(object);
        List<Set<List<String>>> owned = entries.stream().map(FieldSets::read).toList();
        List<Set<List<String>>> result = new ArrayList<>();
        owned.forEach(paths -> result.add(new LinkedHashSet<>(paths)));
        String own = SchemaComparison.apiVersion(spec, version);
        for (String other : versionsOf(object)) {
            JsonNode old = SchemaComparison.version(spec, other.substring(other.indexOf('/') + 1));
            if (other.equals(own) || old.isMissingNode() || !SchemaComparison.converts(spec)) {
                continue;
            }
            List<Integer> owners = indexesIn(other, entries);
            List<Field> fields = FieldSets.of(object, SchemaComparison.openApi(version), SchemaComparison.openApi(old));
            Set<List<String>> common =
                    fields.stream().filter(Field::common).map(Field::path).collect(Collectors.toSet());
            owners.forEach(i -> result.get(i)
                    .removeIf(path -> !common.contains(path) && !path.get(0).equals(METADATA)));
            for (Field field : fields) {
                if (field.common() || !field.leaf()) {
                    continue;
                }
                Optional<List<Set<List<String>>>> lost = lostByChanging(object, field, server);
                if (lost.isPresent()
                        || indexesIn(own, entries).stream()
                                .noneMatch(i -> owned.get(i).contains(field.path()))) {
                    List<Integer> heirs = heirs(field, owners, lost.orElse(owned), common);
                    // A field that both versions have can also feed a new one.
                    if (heirs.isEmpty() && lost.isPresent()) {
                        heirs = heirs(field, owners, lost.get(), Set.of());
                    }
                    heirs.forEach(i -> give(field, result.get(i)));
                }
            }
        }
        return merged(entries, result, own);
    }

    /** The owners that lost a field in the same part of the object, other than those to ignore. */
    private static List<Integer> heirs(
            Field field, List<Integer> owners, List<Set<List<String>>> lost, Set<List<String>> ignored) {
        return owners.stream()
                .filter(i -> lost.get(i).stream()
                        .anyMatch(path -> path.get(0).equals(field.section()) && !ignored.contains(path)))
                .toList();
    }

    /** Whoever owns the key of a list's entry owns the entry too. */
    private static void give(Field field, Set<List<String>> paths) {
        List<String> path = field.path();
        paths.add(path);
        List<String> parent = path.subList(0, path.size() - 1);
        String item = parent.isEmpty() ? "" : parent.get(parent.size() - 1);
        if (item.startsWith("k:")
                && Documents.JSON
                        .readTree(item.substring(2))
                        .has(path.get(path.size() - 1).substring(2))) {
            paths.add(parent);
        }
    }

    /** What each entry loses. Empty if the server does not tell. */
    private Optional<List<Set<List<String>>>> lostByChanging(ObjectNode object, Field field, DryRun server)
            throws NoAnswer {
        List<JsonNode> entries = entries(object);
        Question question = new Question(
                entries.stream()
                        .map(entry -> versionOf(entry) + entry.path("fieldsV1"))
                        .collect(Collectors.joining()),
                field.path());
        Optional<List<Set<List<String>>>> known = answers.get(question);
        if (known != null) {
            return known;
        }
        ObjectNode changed = object.deepCopy();
        if (!change(changed, field.pointer(), SchemaComparison.openApi(version))) {
            return Optional.empty();
        }
        Reply reply = server.update(
                changed,
                field.section().equals("f:status")
                        && version.path("subresources").has("status"));
        if (!reply.ok() && !Set.of(400, 403, 422).contains(reply.status())) {
            throw new NoAnswer(reply);
        }
        List<JsonNode> after = entries(reply.body());
        // A server that cannot convert drops all entries, and does not fail.
        if (reply.ok() && after.isEmpty()) {
            throw new NoAnswer(new Reply(503, Documents.JSON.stringNode("the conversion webhook does not answer")));
        }
        Optional<List<Set<List<String>>>> answer = Optional.of(entries)
                .filter(any -> reply.ok())
                .map(before -> before.stream().map(entry -> lost(entry, after)).toList());
        if (answers.size() >= MOST_ANSWERS) {
            answers.clear();
        }
        answers.put(question, answer);
        return answer;
    }

    private static Set<List<String>> lost(JsonNode entry, List<JsonNode> after) {
        Set<List<String>> lost = new HashSet<>(FieldSets.read(entry));
        after.stream()
                .filter(other -> ownerOf(other).equals(ownerOf(entry))
                        && versionOf(other).equals(versionOf(entry)))
                .forEach(same -> lost.removeAll(FieldSets.read(same)));
        return lost;
    }

    /** Gives the field, or the first value in it, another value that is likely to be valid. */
    private static boolean change(ObjectNode object, JsonPointer field, JsonNode root) {
        JsonNode value = object.at(field);
        if (value.isContainer()) {
            return value.isArray()
                    ? !value.isEmpty() && change(object, field.appendIndex(0), root)
                    : value.propertyNames().stream().anyMatch(name -> change(object, field.appendProperty(name), root));
        }
        JsonNode schema = root;
        for (JsonPointer step = field; !step.matches(); step = step.tail()) {
            schema = schema.has("items")
                    ? schema.path("items")
                    : FieldComparison.field(schema, step.getMatchingProperty());
        }
        JsonNode other = schema.path("enum")
                .valueStream()
                .filter(allowed -> !allowed.equals(value))
                .findFirst()
                .orElseGet(() -> neighbour(value));
        JsonNode parent = object.at(field.head());
        if (parent instanceof ArrayNode list) {
            list.set(field.last().getMatchingIndex(), other);
        } else {
            ((ObjectNode) parent).set(field.last().getMatchingProperty(), other);
        }
        return !value.isNull();
    }

    private static JsonNode neighbour(JsonNode value) {
        if (value.isBoolean()) {
            return Documents.JSON.getNodeFactory().booleanNode(!value.asBoolean());
        }
        if (value.isNumber()) {
            return Documents.JSON
                    .getNodeFactory()
                    .numberNode(value.numberValue().longValue() + 1);
        }
        // Another digit keeps a quantity, a time or an address well-formed.
        char[] text = value.asString("").toCharArray();
        for (int i = text.length - 1; i >= 0; i--) {
            if (text[i] >= '0' && text[i] <= '9') {
                text[i] = text[i] == '9' ? '8' : (char) (text[i] + 1);
                return Documents.JSON.stringNode(new String(text));
            }
        }
        return Documents.JSON.stringNode(new String(text) + "a");
    }

    /** The server tells a manager's updates apart by their version, so two entries can become one. */
    private static ArrayNode merged(List<JsonNode> entries, List<Set<List<String>>> owned, String apiVersion) {
        Map<List<String>, ObjectNode> byOwner = new LinkedHashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            ObjectNode entry = ((ObjectNode) entries.get(i)).deepCopy().put("apiVersion", apiVersion);
            Set<List<String>> paths = new LinkedHashSet<>(owned.get(i));
            // Entries are in the order of their times, so the later one stays.
            ObjectNode earlier = byOwner.put(ownerOf(entry), entry);
            if (earlier != null) {
                paths.addAll(FieldSets.read(earlier));
            }
            entry.set("fieldsV1", FieldSets.write(paths));
        }
        return Documents.JSON.createArrayNode().addAll(byOwner.values());
    }

    private static List<Integer> indexesIn(String apiVersion, List<JsonNode> entries) {
        return IntStream.range(0, entries.size())
                .filter(i -> versionOf(entries.get(i)).equals(apiVersion))
                .boxed()
                .toList();
    }

    private static List<JsonNode> entries(JsonNode object) {
        return FieldComparison.values(object.at("/metadata/managedFields"));
    }

    private static String versionOf(JsonNode entry) {
        return entry.path("apiVersion").asString("");
    }

    private static List<String> ownerOf(JsonNode entry) {
        return List.of(
                entry.path("manager").asString(""),
                entry.path("operation").asString(""),
                entry.path("subresource").asString(""));
    }
}
