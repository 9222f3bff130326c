package dev.hotloop.authoring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds a project and deploys the jar, at the start and after every save. Maven runs only for a new {@code pom.xml}. */
public final class DevLoop {
    private static final long SHORTEST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 100;
    /** Between those, a pause is this many times as long as the look at the files, which bounds the CPU for looking. */
    private static final int PAUSE_PER_LOOK = 20;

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
            while (true) {
                long start = System.nanoTime();
                Optional<Sources> now = Sources.of(folder);
                long look = System.nanoTime() - start;
                if (now.isPresent() && !now.equals(built)) {
                    built = buildAndDeploy(now.get()) ? now : Optional.empty();
                }
                Thread.sleep(Math.max(
                        SHORTEST_PAUSE_MILLIS, Math.min(LONGEST_PAUSE_MILLIS, look * PAUSE_PER_LOOK / 1_000_000)));
            }
        } finally {
            closeBuild();
        }
    }

    /** False if the files changed during the build, as in a save of several. Nothing is then deployed or reported. */
    private boolean buildAndDeploy(Sources sources) throws InterruptedException {
        long start = System.nanoTime();
        Runnable outcome;
        try {
            Path jar = buildFor(sources).run();
            outcome = () -> deploy(jar, start);
        } catch (AuthoringException e) {
            outcome = () -> failed(String.valueOf(e.getMessage()));
        } catch (IOException | UncheckedIOException e) {
            outcome = () -> cannotBuild(e);
        }
        boolean current = Sources.of(folder).equals(Optional.of(sources));
        if (current) {
            outcome.run();
        }
        return current;
    }

    private void deploy(Path jar, long start) {
        long built = System.nanoTime();
        try {
            deploy.accept(jar);
            deployed = true;
            output.accept(String.format(
                    Locale.ROOT,
                    "running the new code (built in %.1f s, swapped in %.1f s); waiting for a save",
                    (built - start) / 1e9,
                    (System.nanoTime() - built) / 1e9));
        } catch (AuthoringException e) {
            failed(String.valueOf(e.getMessage()));
        } catch (UncheckedIOException e) {
            cannotBuild(e);
        }
    }

    private void cannotBuild(Exception cause) {
        failed("cannot build in " + folder + " (" + cause + ")");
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
