package dev.hotloop.shell.internal.text;

import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** JSON for scripts: pure ASCII, with every field present even when it is empty. Times and durations are ISO 8601. */
public final class JsonText {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .build();

    private JsonText() {}

    /** A record's components, as an object to which more can be added. */
    public static ObjectNode fieldsOf(Record record) {
        return MAPPER.valueToTree(record);
    }

    public static String indented(Object value) {
        return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value);
    }

    public static String oneLine(Object value) {
        return MAPPER.writeValueAsString(value);
    }
}
