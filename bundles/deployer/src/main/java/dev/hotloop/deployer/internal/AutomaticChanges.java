package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Admin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rolls back failed probations, and deploys from the watched folder. The outcomes go to the log. */
final class AutomaticChanges {
    private static final Logger LOG = LoggerFactory.getLogger(AutomaticChanges.class);

    private final HostServices services;
    private final Operations operations;
    private final Probations probations;
    private final DeployFolder folder;

    /** Jars that failed while the host was not ready, perhaps only for lack of the server. They get one more try. */
    private final Set<Path> retryWhenReady = new HashSet<>();

    AutomaticChanges(HostServices services, Operations operations, Probations probations, DeployFolder folder) {
        this.services = services;
        this.operations = operations;
        this.probations = probations;
        this.folder = folder;
    }

    /** @return whether anything was tried */
    boolean run() throws InterruptedException, IOException {
        Map<String, String> failed = probations.judge();
        for (Map.Entry<String, String> verdict : failed.entrySet()) {
            String because = " It failed its probation: " + verdict.getValue() + ".";
            try {
                LOG.warn(operations
                        .rollback(verdict.getKey(), () -> "probation", because)
                        .message());
            } catch (DeployException e) {
                LOG.warn("{}{}", e.getMessage(), because);
            }
        }
        if (!retryWhenReady.isEmpty() && isReady()) {
            retryWhenReady.forEach(folder::forget);
            retryWhenReady.clear();
        }
        Optional<Path> jar = folder.next();
        if (jar.isPresent()) {
            deploy(jar.get());
        }
        return jar.isPresent() || !failed.isEmpty();
    }

    private void deploy(Path jar) throws InterruptedException {
        boolean readyBefore = isReady();
        Change change = operations.deploy(jar, Workspaces.ALL, () -> "deploy/" + jar.getFileName());
        if (change.outcome().equals(Change.FAILED)) {
            LOG.warn(change.message());
            if (!readyBefore && !isReady() && !change.to().isEmpty()) {
                retryWhenReady.add(jar);
            }
        }
    }

    private boolean isReady() {
        return services.runtime()
                .get()
                .map(Admin::host)
                .filter(host -> host.ready())
                .isPresent();
    }
}
