package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.deployer.LocalJar;
import dev.hotloop.deployer.internal.Release.Artifact;
import dev.hotloop.deployer.internal.source.Source;
import dev.hotloop.deployer.internal.source.SourceException;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Brings one jar of a Release into the home, in the background, and tries again after a failure. For one thread. */
final class ReleaseJar implements AutoCloseable {
    private final ReleaseTools tools;
    private final Artifact artifact;
    private final Retry retry = new Retry();
    private @Nullable FutureTask<Jar> fetch;
    private @Nullable Jar jar;
    private String failure = "";
    private boolean permanent;

    ReleaseJar(ReleaseTools tools, Artifact artifact) {
        this.tools = tools;
        this.artifact = artifact;
    }

    /**
     * Empty until it is there.
     *
     * @param checked whether the hosts have found that the address has a jar with that hash. Until then it is fetched even
     *     if the home has it, so that a new address beside an old hash is reported.
     */
    Optional<Jar> get(boolean checked) throws InterruptedException {
        FutureTask<Jar> running = fetch;
        if (running != null && running.isDone()) {
            fetch = null;
            finish(running);
        }
        if (jar == null && fetch == null && checked) {
            jar = tools.inventory().jars().find(artifact.sha256()).orElse(null);
        }
        if (jar == null && fetch == null && retry.isDue() && (checked || !permanent)) {
            fetch = start(checked);
        }
        return Optional.ofNullable(jar);
    }

    /** Why the last try failed, or empty. */
    String failure() {
        return failure;
    }

    /** Whether the address or the jar is wrong. */
    boolean isWrong() {
        return permanent;
    }

    @Override
    public void close() {
        if (fetch != null) {
            fetch.cancel(true);
        }
    }

    private FutureTask<Jar> start(boolean byHash) {
        FutureTask<Jar> task = new FutureTask<>(() -> {
            Source source = Source.parse(artifact.source());
            try (LocalJar download = byHash
                    ? tools.downloads().get().fetchByHash(source, artifact.sha256())
                    : tools.downloads().get().fetch(source, artifact.sha256())) {
                return tools.executor().call(() -> tools.inventory().copyIn(download.file()));
            }
        });
        Thread thread = new Thread(
                () -> {
                    task.run();
                    tools.wake().run();
                },
                "hotloop-fetch");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    private void finish(FutureTask<Jar> done) throws InterruptedException {
        try {
            jar = done.get();
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            boolean known = cause instanceof SourceException || cause instanceof DeployException;
            failure = known && cause != null ? String.valueOf(cause.getMessage()) : Causes.of(e);
            permanent = !(cause instanceof SourceException source) || source.permanent();
            retry.failed();
        }
    }
}
