package dev.hotloop.framework.settings;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.felix.metatype.AD;
import org.jspecify.annotations.Nullable;
import org.osgi.service.metatype.AttributeDefinition;

/**
 * One key of a configuration, as its bundle's metatype declares it.
 *
 * @param type one of the constants of {@link AttributeDefinition}
 * @param workspaceList whether it is a {@link WorkspaceList}
 * @param options the only values allowed, or empty
 * @param defaultValue as it would be written in a file
 */
public record Setting(
        String key,
        String description,
        int type,
        boolean list,
        boolean workspaceList,
        List<String> options,
        @Nullable String min,
        @Nullable String max,
        String defaultValue) {

    static Setting of(String pid, AD declared) {
        String[] options = declared.getOptionValues();
        String[] defaultValue = declared.getDefaultValue();
        return new Setting(
                declared.getID(),
                declared.getDescription() == null ? "" : declared.getDescription(),
                declared.getType(),
                declared.getCardinality() != 0,
                pid.startsWith("hotloop.")
                        && declared.getID().equals(WorkspaceList.KEY)
                        && declared.getType() == AttributeDefinition.STRING,
                options == null ? List.of() : List.of(options),
                declared.getMin(),
                declared.getMax(),
                defaultValue == null ? "" : String.join(", ", defaultValue));
    }

    /** What a value must be, in words that follow "must be". */
    public String expected() {
        if (workspaceList) {
            return WorkspaceList.EXPECTED;
        }
        String one = switch (type) {
            case AttributeDefinition.BOOLEAN -> "true or false";
            case AttributeDefinition.LONG,
                    AttributeDefinition.INTEGER,
                    AttributeDefinition.SHORT,
                    AttributeDefinition.BYTE -> "a whole number" + range();
            case AttributeDefinition.DOUBLE, AttributeDefinition.FLOAT -> "a number" + range();
            default -> options.isEmpty() ? "text" : "one of " + String.join(", ", options);
        };
        return list ? "a list with commas, each " + one : one;
    }

    /** The value in its declared type, a list as an array, or empty if the text is not what is {@link #expected}. */
    Optional<Object> convert(String text) {
        String unbracketed = text.replaceFirst("^\\[(.*)]$", "$1");
        if (workspaceList) {
            return WorkspaceList.parse(unbracketed)
                    .map(patterns -> list ? patterns.toArray(String[]::new) : String.join(",", patterns));
        }
        if (!list) {
            return convertOne(text);
        }
        List<Optional<Object>> items = Arrays.stream(unbracketed.split(","))
                .map(item -> SettingsFile.unquote(item.strip()))
                .filter(item -> !item.isEmpty())
                .map(this::convertOne)
                .toList();
        if (items.stream().anyMatch(Optional::isEmpty)) {
            return Optional.empty();
        }
        // Declarative Services converts each item, so they can stay strings.
        return Optional.of(
                items.stream().map(item -> item.orElseThrow().toString()).toArray(String[]::new));
    }

    private Optional<Object> convertOne(String text) {
        return switch (type) {
            case AttributeDefinition.BOOLEAN -> parseBoolean(text);
            case AttributeDefinition.LONG -> number(text, Long::valueOf);
            case AttributeDefinition.INTEGER -> number(text, Integer::valueOf);
            case AttributeDefinition.SHORT -> number(text, Short::valueOf);
            case AttributeDefinition.BYTE -> number(text, Byte::valueOf);
            case AttributeDefinition.DOUBLE -> number(text, Double::valueOf);
            case AttributeDefinition.FLOAT -> number(text, Float::valueOf);
            default ->
                options.isEmpty()
                        ? Optional.of(text)
                        : options.stream()
                                .filter(text::equalsIgnoreCase)
                                .findFirst()
                                .map(Object.class::cast);
        };
    }

    private static Optional<Object> parseBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> Optional.of(true);
            case "false", "no", "off" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    private Optional<Object> number(String text, Function<String, Object> parser) {
        try {
            BigDecimal number = new BigDecimal(text);
            boolean inRange = (min == null || number.compareTo(new BigDecimal(min)) >= 0)
                    && (max == null || number.compareTo(new BigDecimal(max)) <= 0);
            return inRange ? Optional.of(parser.apply(text)) : Optional.empty();
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    private String range() {
        return (min == null ? "" : " from " + min) + (max == null ? "" : " up to " + max);
    }
}
