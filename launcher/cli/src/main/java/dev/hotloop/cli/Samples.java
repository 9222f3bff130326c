package dev.hotloop.cli;

import dev.hotloop.framework.HostException;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The demo's workspaces, and the objects that they begin with. */
final class Samples {
    /** Marks a workspace that has had its objects, so that a later demo does not undo what the user did to them. */
    private static final String MARK = "hotloop-demo";

    private record Sample(String workspace, List<String> files) {}

    private static final List<Sample> SAMPLES = List.of(
            new Sample("root:shop", List.of("shop.yaml")),
            new Sample("root:buyer", List.of("buyer.yaml")),
            new Sample("root:gfv9o2oz:lab", List.of("lab.yaml")),
            new Sample("root:hosts", List.of()));

    private final ControlPlane plane;
    private final Installer installer;
    private final Path directory;

    Samples(ControlPlane plane, Installer installer, Path directory) {
        this.plane = plane;
        this.installer = installer;
        this.directory = directory;
    }

    static List<String> workspaces() {
        return SAMPLES.stream().map(Sample::workspace).toList();
    }

    /** Makes what is missing, in all workspaces at once. */
    void make() {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            CompletableFuture.allOf(SAMPLES.stream()
                            .map(sample -> CompletableFuture.runAsync(() -> make(sample), threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            threads.shutdown();
        }
    }

    private void make(Sample sample) {
        String workspace = sample.workspace();
        plane.createWorkspace(workspace);
        installer.bind(workspace);
        if (plane.request(workspace, "GET", "/api/v1/namespaces/default/configmaps/" + MARK, null)
                        .status()
                == 404) {
            sample.files().forEach(file -> plane.apply(workspace, read(directory.resolve(file))));
            plane.apply(workspace, "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + MARK + "}}");
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new HostException("cannot read the sample " + file + "; put it back, or unpack Hotloop again", e);
        }
    }
}
