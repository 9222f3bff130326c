package dev.hotloop.manifests.records;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.SourceVersion;

/** Makes any text of a schema safe in Java source. The results are ASCII, so the source compiles in any encoding. */
final class JavaText {
    /** A nested class's file name holds two names, and a file system allows 255 bytes. */
    private static final int LONGEST_NAME = 70;

    private static final int LONGEST_LINE = 100;

    /** What a record's component may not be called, and the one package that the JVM keeps to itself. */
    private static final Set<String> RESERVED =
            Set.of("clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait", "java");

    private JavaText() {}

    /** Such as {@code DnsNames} for {@code dns-names}. */
    static String typeName(String text) {
        String name = Arrays.stream(text.split("[^A-Za-z0-9]+"))
                .map(JavaText::capitalized)
                .collect(Collectors.joining());
        name = name.matches("[A-Z].*") ? name : "Field" + name;
        return name.substring(0, Math.min(LONGEST_NAME, name.length()));
    }

    /** Such as {@code dnsNames} for {@code dns-names}, and {@code class_} for {@code class}. */
    static String fieldName(String text) {
        String type = typeName(text);
        String start = type.replaceFirst("^([A-Z]+?)(?:[A-Z][a-z].*|[^A-Z].*)?$", "$1");
        return unreserved(start.toLowerCase(Locale.ROOT) + type.substring(start.length()));
    }

    /** One step of a package's name, from a label of a domain. */
    static String packageStep(String label) {
        return unreserved(label.replace('-', '_').replaceFirst("^\\d", "_$0"));
    }

    static String capitalized(String name) {
        return name.isEmpty() ? name : name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
    }

    /** With its quotes. The compiler reads a Unicode escape before all else, so a line end must not become one. */
    static String literal(String text) {
        return text.chars()
                .mapToObj(c -> c == '"' || c == '\\'
                        ? "\\" + (char) c
                        : c < ' ' ? "\\%03o".formatted(c) : c > '~' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
    }

    /** Lines of Javadoc, each with its leading star. */
    static String comment(String tag, String text) {
        String escaped = text.replaceAll("[\\s\\p{Cntrl}]+", " ")
                .codePoints()
                .mapToObj(c -> c > '~' || "&<>@\\*".indexOf(c) >= 0 ? "&#" + c + ";" : Character.toString(c))
                .collect(Collectors.joining());
        return (tag + " " + escaped.strip())
                .strip()
                .replaceAll("(\\S.{0," + LONGEST_LINE + "}|\\S+)(?: |$)", " * $1\n");
    }

    private static String unreserved(String name) {
        return SourceVersion.isKeyword(name) || RESERVED.contains(name) ? name + "_" : name;
    }
}
