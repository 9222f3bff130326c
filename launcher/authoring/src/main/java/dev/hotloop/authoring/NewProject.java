package dev.hotloop.authoring;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/**
 * A Maven project with one controller, its kind and a test.
 *
 * @param name such as {@code dns-record}, which gives the kind {@code DnsRecord}
 * @param group the kind's API group. Reversed, it is the Maven group and the start of the Java package.
 */
public record NewProject(String name, String group) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");

    /** The types that the templates name, which a kind of the same name would hide. */
    private static final Set<String> TAKEN = Set.of(
            "ApiKind",
            "Client",
            "Column",
            "Component",
            "Controller",
            "Definition",
            "Hotloop",
            "Meta",
            "Nullable",
            "Object",
            "Override",
            "Record",
            "RegisterExtension",
            "Request",
            "Resource",
            "Result",
            "Spec",
            "Status",
            "String",
            "Test",
            "Workspace");

    public NewProject {
        if (!name.matches("[a-z][a-z0-9]*(-[a-z0-9]+)*") || name.length() > 50) {
            throw new AuthoringException("'" + name + "' cannot name a controller; use up to 50 lower-case letters,"
                    + " digits and hyphens, starting with a letter, as in dns-record");
        }
        if (TAKEN.contains(kindOf(name))) {
            throw new AuthoringException("a kind named " + kindOf(name)
                    + " would hide a class that controllers need; choose another name, such as my-" + name);
        }
        if (!group.matches("[a-z0-9]+(-+[a-z0-9]+)*(\\.[a-z0-9]+(-+[a-z0-9]+)*)+")) {
            throw new AuthoringException(
                    "'" + group + "' is not an API group; give a lower-case domain, as in example.com");
        }
    }

    public String kind() {
        return kindOf(name);
    }

    public String plural() {
        String singular = name.replace("-", "");
        if (singular.matches(".*[^aeiou]y")) {
            return singular.substring(0, singular.length() - 1) + "ies";
        }
        return singular + (singular.matches(".*(s|x|z|ch|sh)") ? "es" : "s");
    }

    /** The controller's source file, relative to the project. */
    public Path controller() {
        return source("main", kind() + "Controller");
    }

    /** Writes the project into a folder that is absent or empty. */
    public void writeTo(Path folder, Sdk sdk) {
        Map<Path, String> templates = Map.of(
                Path.of("pom.xml"), "pom.xml",
                Path.of(".gitignore"), "gitignore",
                Path.of("sample.yaml"), "sample.yaml",
                source("main", kind()), "Kind.java",
                controller(), "Controller.java",
                source("test", kind() + "ControllerTest"), "Test.java");
        try {
            if (Files.exists(folder) && !isEmptyFolder(folder)) {
                throw new AuthoringException(folder + " exists already; choose another name, or remove it");
            }
            for (Map.Entry<Path, String> template : templates.entrySet()) {
                Path file = folder.resolve(template.getKey());
                Files.createDirectories(Objects.requireNonNull(file.getParent()));
                Files.writeString(file, filled(template.getValue(), sdk));
            }
        } catch (IOException | UncheckedIOException e) {
            throw new AuthoringException(
                    "cannot write " + folder + " (" + e + "); run this in a folder that you can write to", e);
        }
    }

    private String filled(String template, Sdk sdk) throws IOException {
        Map<String, String> values = Map.of(
                "name", name,
                "Kind", kind(),
                "plural", plural(),
                "group", group,
                "groupId", String.join(".", reversedGroup()),
                "package", javaPackage(),
                "version", sdk.version(),
                "root", xml(sdk.root().toString()),
                "repository", xml(sdk.repository().toUri().toASCIIString()));
        try (InputStream text = Objects.requireNonNull(NewProject.class.getResourceAsStream(template + ".txt"))) {
            return PLACEHOLDER
                    .matcher(new String(text.readAllBytes(), StandardCharsets.UTF_8))
                    .replaceAll(found -> Matcher.quoteReplacement(Objects.requireNonNull(values.get(found.group(1)))));
        }
    }

    private Path source(String set, String type) {
        return Path.of("src", set, "java", javaPackage().replace('.', '/'), type + ".java");
    }

    private String javaPackage() {
        return Stream.concat(reversedGroup().stream(), Stream.of(name))
                .map(part -> part.replace("-", ""))
                .map(part -> SourceVersion.isName(part) ? part : "_" + part)
                .collect(Collectors.joining("."));
    }

    private List<String> reversedGroup() {
        List<String> parts = new ArrayList<>(List.of(group.split("\\.", -1)));
        Collections.reverse(parts);
        return parts;
    }

    private static String kindOf(String name) {
        return Arrays.stream(name.split("-", -1))
                .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
                .collect(Collectors.joining());
    }

    private static boolean isEmptyFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return false;
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.findAny().isEmpty();
        }
    }

    private static String xml(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
