package dev.hotloop.sdk;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Copies the parent POM, the API and the test kit out of a built checkout, into Maven's layout.
 *
 * <p>Maven never fetches a release twice. So the version here ends in a hash of the content, and two builds of Hotloop
 * cannot be mistaken for each other in a user's local repository.
 */
public final class Repository {
    private static final List<Module> MODULES = List.of(
            new Module("hotloop", "pom.xml"),
            new Module("hotloop-bundles", "bundles/pom.xml"),
            new Module("hotloop-launcher", "launcher/pom.xml"),
            new Module("hotloop-codegen", "bundles/codegen/pom.xml"),
            new Module("hotloop-parent", "launcher/sdk/hotloop-parent.xml"),
            new Module("runtime", "bundles/runtime/pom.xml"),
            new Module("contracts", "bundles/contracts/pom.xml"),
            new Module("host", "bundles/host/pom.xml"),
            new Module("manifests", "bundles/codegen/manifests/pom.xml"),
            new Module("connection", "bundles/connection/pom.xml"),
            new Module("install", "launcher/install/pom.xml"),
            new Module("sandbox", "launcher/sandbox/pom.xml"),
            new Module("framework", "launcher/framework/pom.xml"),
            new Module("testkit", "launcher/testkit/pom.xml"));

    private final Path checkout;
    private final String release;

    private Repository(Path checkout, String release) {
        this.checkout = checkout;
        this.release = release;
    }

    /** Takes the checkout, its version, and the folder to fill. */
    public static void main(String[] args) throws IOException, NoSuchAlgorithmException {
        new Repository(Path.of(args[0]), args[1]).writeTo(Path.of(args[2]));
    }

    private void writeTo(Path folder) throws IOException, NoSuchAlgorithmException {
        String version = release + "-" + hash();
        clear(folder);
        for (Module module : MODULES) {
            Path place = Files.createDirectories(folder.resolve("dev/hotloop/" + module.name() + "/" + version));
            String name = module.name() + "-" + version;
            String pom = Files.readString(checkout.resolve(module.pom()))
                    .replace(">" + release + "</", ">" + version + "</");
            write(place.resolve(name + ".pom"), pom.getBytes(StandardCharsets.UTF_8));
            Optional<Path> jar = jarOf(module);
            if (jar.isPresent()) {
                write(place.resolve(name + ".jar"), Files.readAllBytes(jar.get()));
            }
        }
    }

    private String hash() throws IOException, NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        for (Module module : MODULES) {
            for (Path file : Stream.concat(Stream.of(checkout.resolve(module.pom())), jarOf(module).stream())
                    .toList()) {
                digest.update(Files.readAllBytes(file));
            }
        }
        return HexFormat.of().formatHex(digest.digest(), 0, 4);
    }

    private Optional<Path> jarOf(Module module) {
        if (module.name().startsWith("hotloop")) {
            return Optional.empty();
        }
        String name = module.pom().equals("bundles/" + module.name() + "/pom.xml")
                ? module.name()
                : module.name() + "-" + release;
        return Optional.of(checkout.resolve(module.pom()).resolveSibling("target/" + name + ".jar"));
    }

    /** Maven warns about a file without a checksum. */
    private static void write(Path file, byte[] content) throws IOException, NoSuchAlgorithmException {
        Files.write(file, content);
        String sum = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(content));
        Files.writeString(file.resolveSibling(file.getFileName() + ".sha1"), sum);
    }

    private static void clear(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    /** Those whose name starts with {@code hotloop} are parents, and have no jar. */
    private record Module(String name, String pom) {}
}
