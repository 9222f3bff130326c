package dev.hotloop.cli;

import dev.hotloop.framework.Catalog;
import dev.hotloop.framework.HostException;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The demo's workspaces, and the objects that they begin with. */
record Samples(ControlPlane plane, Installer installer, Catalog catalog) {
    /** Marks a workspace that has had its objects, so that a later demo does not undo what the user did to them. */
    private static final String MARK = "hotloop-demo";

    private record Sample(String workspace, List<String> files) {}

    static List<String> workspaces(Catalog catalog) {
        return in(catalog).map(Sample::workspace).toList();
    }

    /** The workspace in which {@code dev} tries a project. */
    static Optional<String> first(Catalog catalog) {
        return in(catalog).map(Sample::workspace).findFirst();
    }

    static Path file(Catalog catalog, String name) {
        return catalog.root().resolve("features/samples").resolve(name);
    }

    /** Each line of the feature's text {@code samples} is a workspace, followed by its files. */
    private static Stream<Sample> in(Catalog catalog) {
        return catalog.text(DemoCommand.FEATURE, "samples").stream()
                .map(line -> List.of(line.strip().split(" +", -1)))
                .map(words -> new Sample(words.get(0), words.subList(1, words.size())));
    }

    /** Makes what is missing, in all workspaces at once. */
    void make() {
        Foreground.join(CompletableFuture.allOf(in(catalog)
                .map(sample -> CompletableFuture.runAsync(() -> make(sample), task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new)));
    }

    private void make(Sample sample) {
        String workspace = sample.workspace();
        plane.createWorkspace(workspace);
        installer.bind(workspace);
        if (plane.request(workspace, "GET", "/api/v1/namespaces/default/configmaps/" + MARK, null)
                        .status()
                == 404) {
            sample.files().forEach(name -> plane.apply(workspace, read(file(catalog, name))));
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
