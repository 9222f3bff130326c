package dev.hotloop.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Starts hosts that run the project's own controllers. */
final class Host {
    /** With the first compiler alone, code has its final speed after a short warm-up. */
    static final Map<String, String> STEADY = Map.of("HOTLOOP_JAVA_OPTS", "-XX:TieredStopAtLevel=1");

    private Host() {}

    /** Its output goes to a file in its home. */
    static Running start(Built built, Path home, Path kubeconfig, String feature, Map<String, String> environment)
            throws IOException {
        int port = Contender.freePort();
        configure(home, "observability", "port = " + port);
        ProcessBuilder builder = built.hotloop(
                        "run",
                        "--no-shell",
                        "--feature=" + feature,
                        "--home=" + home,
                        "--kubeconfig=" + kubeconfig,
                        "--workspace=" + Tenants.PROVIDER)
                .redirectOutput(home.resolve("output.log").toFile());
        builder.environment().putAll(environment);
        return new Running(builder.start(), port, 0);
    }

    static void configure(Path home, String bundle, String setting) throws IOException {
        Files.writeString(Files.createDirectories(home.resolve("etc")).resolve("hotloop." + bundle + ".cfg"), setting);
    }
}
