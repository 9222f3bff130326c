package dev.hotloop.authoring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds a project and deploys the jar, at the start and after every save. Maven runs only for a new {@code pom.xml}. */
public final class DevLoop {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Path folder;
    private final Reader reader;
    private final Consumer<Path> deploy;
    private final Consumer<String> output;
    private @Nullable Build build;
    private String builtPom = "";
    private boolean deployed;

    /**
     * @param deploy deploys the jar, or throws an {@link AuthoringException} that says why it cannot
     * @param output receives each message, which can have several lines
     * @throws AuthoringException if the folder holds no project, or this Java has no compiler
     */
    public DevLoop(Path folder, Consumer<Path> deploy, Consumer<String> output) {
        this(folder, Maven::read, deploy, output);
    }

    DevLoop(Path folder, Reader reader, Consumer<Path> deploy, Consumer<String> output) {
        if (!Files.isRegularFile(folder.resolve("pom.xml"))) {
            throw new AuthoringException(folder + " has no pom.xml; give the folder that 'hotloop new' made");
        }
        Build.compiler();
        this.folder = folder.toAbsolutePath().normalize();
        this.reader = reader;
        this.deploy = deploy;
        this.output = output;
    }

    /** Runs until the thread is interrupted. A failed build is reported, and the next save tries again. */
    public void run() throws InterruptedException {
        try {
            Optional<Sources> built = Optional.empty();
            Optional<Sources> before = Optional.empty();
            while (true) {
                // Equal twice in a row, so that a save of several files is built once.
                Optional<Sources> now = Sources.of(folder);
                if (now.isPresent() && now.equals(before) && !now.equals(built)) {
                    built = now;
                    buildAndDeploy(now.get());
                }
                before = now;
                Thread.sleep(POLL.toMillis());
            }
        } finally {
            closeBuild();
        }
    }

    private void buildAndDeploy(Sources sources) throws InterruptedException {
        long start = System.nanoTime();
        try {
            Path jar = buildFor(sources).run();
            long built = System.nanoTime();
            deploy.accept(jar);
            deployed = true;
            output.accept(String.format(
                    Locale.ROOT,
                    "running the new code (built in %.1f s, swapped in %.1f s); waiting for a save",
                    (built - start) / 1e9,
                    (System.nanoTime() - built) / 1e9));
        } catch (AuthoringException e) {
            failed(String.valueOf(e.getMessage()));
        } catch (IOException | UncheckedIOException e) {
            failed("cannot build in " + folder + " (" + e + ")");
        }
    }

    private void failed(String why) {
        output.accept(why);
        output.accept(
                (deployed ? "the last good version keeps running" : "nothing was deployed") + "; waiting for a save");
    }

    private Build buildFor(Sources sources) throws IOException, InterruptedException {
        // After `mvn clean` the libraries must be copied again.
        if (build == null || !sources.pom().equals(builtPom) || !Files.isDirectory(Project.work(folder))) {
            closeBuild();
            output.accept("reading pom.xml with Maven");
            build = new Build(reader.read(folder));
            builtPom = sources.pom();
        }
        return build;
    }

    private void closeBuild() {
        Build open = build;
        build = null;
        if (open != null) {
            try {
                open.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    interface Reader {
        Project read(Path folder) throws InterruptedException;
    }
}
