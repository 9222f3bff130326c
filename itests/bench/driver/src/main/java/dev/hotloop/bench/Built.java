package dev.hotloop.bench;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;

/**
 * Where the script {@code run} has put what it built.
 *
 * @param bench the folder of that script
 */
record Built(Path bench) {
    /** Its errors go where its output goes. */
    ProcessBuilder hotloop(String... words) {
        ProcessBuilder builder =
                new ProcessBuilder(distribution().resolve("bin/hotloop").toString());
        builder.command().addAll(List.of(words));
        return builder.redirectErrorStream(true);
    }

    /** Returns when no run in the background is making the launcher's class archive. */
    void awaitClassArchive() {
        String ours = distribution().toString();
        Waiting.until(
                "the class archive",
                Duration.ofMillis(200),
                () -> ProcessHandle.allProcesses()
                        .flatMap(process -> process.info().commandLine().stream())
                        .noneMatch(line -> line.contains("dev.hotloop.cli.ClassDataTraining") && line.contains(ours)));
    }

    Path bundle(Workload workload) {
        return bench.resolve(workload.id + "/target/" + workload.id + ".jar");
    }

    /** A copy with one more entry is another version. The same jar again would be spared its waves and probation. */
    static Path copyWith(Path jar, Path copy, String entry) throws IOException {
        try (FileSystem entries =
                FileSystems.newFileSystem(Files.copy(jar, copy, StandardCopyOption.REPLACE_EXISTING))) {
            Files.createFile(entries.getPath(entry));
        }
        return copy;
    }

    /** One of the project's own bundles. */
    Path bundle(String name) {
        return bench.resolve("../../bundles/" + name + "/target/" + name + ".jar");
    }

    Path sample(String name) {
        return bench.resolve("../../features/samples/" + name + ".yaml");
    }

    Path probe() {
        return bench.resolve("probe/target/probe.jar");
    }

    Path goPeer() {
        return bench.resolve("target/go-peer");
    }

    String josdkClassPath() throws IOException {
        Path target = bench.resolve("josdk-peer/target");
        return target.resolve("classes") + ":" + Files.readString(target.resolve("classpath"));
    }

    private Path distribution() {
        return bench.resolve("target/hotloop");
    }
}
