package dev.hotloop.manifests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An admission webhook that a jar declares.
 *
 * @param mutating whether it defaults objects; otherwise it validates them
 * @param operations among {@code CREATE}, {@code UPDATE} and {@code DELETE}
 */
public record Webhook(boolean mutating, String group, String version, String plural, List<String> operations) {
    /** Generated, with a {@link #line} for each. The host reads it too, before a deploy. */
    public static final String FILE = Manifests.FOLDER + "/webhooks.txt";

    private static final Pattern LINE = Pattern.compile(
            "/(default|validate)/([a-z0-9.-]+)/([a-z0-9]+)/([a-z0-9-]+)((?: (?:CREATE|UPDATE|DELETE))+)");

    static List<Webhook> in(Path root) throws IOException {
        Path file = root.resolve(FILE);
        return Files.exists(file)
                ? Files.readAllLines(file).stream().map(Webhook::parse).toList()
                : List.of();
    }

    private static Webhook parse(String line) {
        Matcher parts = LINE.matcher(line);
        if (!parts.matches()) {
            throw new ManifestException(FILE + " has the line '" + line + "'; leave that file to the build");
        }
        return new Webhook(
                parts.group(1).equals("default"),
                parts.group(2),
                parts.group(3),
                parts.group(4),
                List.of(parts.group(5).strip().split(" ")));
    }

    /** The URL path at which a host answers it. */
    public String path() {
        return String.join("/", mutating ? "/default" : "/validate", group, version, plural);
    }

    public String line() {
        return path() + " " + String.join(" ", operations);
    }
}
