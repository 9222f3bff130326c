package dev.hotloop.manifests.records;

import dev.hotloop.manifests.ManifestException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.lang.model.SourceVersion;

/** Writes a record for each served version of the CustomResourceDefinitions and APIResourceSchemas in some files. */
public final class Records {
    /**
     * One source file.
     *
     * @param claim the annotation by which a controller gets access to the kind
     */
    public record Written(Path file, String claim) {}

    private record Source(KindVersion kind, Path file, String text) {}

    private Records() {}

    /**
     * Writes nothing unless all files can be used.
     *
     * @param base each version gets a package within this one. If empty, it is the kind's group, reversed.
     * @throws ManifestException for a mistake in a file, or if a file would be replaced that this did not write
     */
    public static List<Written> generate(List<Path> files, String base, Path sourceRoot) {
        if (!base.isEmpty() && !SourceVersion.isName(base)) {
            throw new ManifestException("'" + base + "' cannot name a Java package; use one like com.example.certs");
        }
        Map<String, Source> sources = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Path file : files) {
            for (KindVersion kind : KindVersion.in(file)) {
                Source source = source(kind, base.isEmpty() ? packageOf(kind.group()) : base, sourceRoot);
                Source other = sources.put(source.file.toString(), source);
                if (other != null && !other.equals(source)) {
                    throw new ManifestException(source.file + " would hold both " + other.kind + " and another " + kind
                            + "; give each kind once, or generate them into different packages");
                }
            }
        }
        try {
            for (Source source : sources.values()) {
                requireReplaceable(source.file);
            }
            List<Written> written = new ArrayList<>();
            for (Source source : sources.values()) {
                Files.createDirectories(source.file.resolveSibling(""));
                Files.writeString(source.file, source.text);
                written.add(new Written(
                        source.file,
                        "@Claim(group = \"%s\", resource = \"%s\")"
                                .formatted(source.kind.group(), source.kind.plural())));
            }
            return written;
        } catch (IOException e) {
            throw new ManifestException("cannot write into " + sourceRoot + " (" + e + "); name another folder");
        }
    }

    private static Source source(KindVersion kind, String base, Path sourceRoot) {
        String packageName = base + "." + JavaText.packageStep(kind.version());
        RecordSource source = new RecordSource(kind);
        Path file = sourceRoot.resolve(packageName.replace('.', '/')).resolve(source.className() + ".java");
        return new Source(kind, file, source.text(packageName));
    }

    private static String packageOf(String group) {
        List<String> labels = new ArrayList<>(List.of((group.isEmpty() ? "core" : group).split("\\.", -1)));
        Collections.reverse(labels);
        return labels.stream().map(JavaText::packageStep).collect(Collectors.joining("."));
    }

    private static void requireReplaceable(Path file) throws IOException {
        if (Files.exists(file)
                && !Files.readString(file, StandardCharsets.ISO_8859_1).contains(RecordSource.HEADER.strip())) {
            throw new ManifestException(file + " exists and was not generated; move it, or name another package");
        }
    }
}
