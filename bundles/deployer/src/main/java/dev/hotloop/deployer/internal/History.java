package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What was tried, by whom, and how it ended. A failure to read or write its file stops no change. Any thread may read. */
final class History {
    private static final Logger LOG = LoggerFactory.getLogger(History.class);
    private static final int KEPT = 500;

    record Content(List<Change> changes) {
        Content {
            changes = List.copyOf(changes);
        }
    }

    private final JsonFile<Content> file;
    private final Clock clock;
    private volatile List<Change> changes = List.of();

    History(Path path, Clock clock) {
        this.file = new JsonFile<>(path, Content.class);
        this.clock = clock;
        try {
            changes = file.read().map(Content::changes).orElse(List.of());
        } catch (DeployException e) {
            LOG.warn("The history of deploys starts afresh, because {} cannot be read", path);
        }
    }

    List<Change> all() {
        return changes;
    }

    Optional<Change> find(String id) {
        return changes.stream().filter(change -> change.id().equals(id)).findFirst();
    }

    Change begin(String who, String bundle, Action action, String from, String to) {
        return put(new Change(
                UUID.randomUUID().toString(),
                clock.instant().truncatedTo(ChronoUnit.MILLIS),
                who,
                bundle,
                action.label(),
                from,
                to,
                Change.STARTED,
                "",
                false));
    }

    Change done(Change change, String message) {
        return end(change, Change.DONE, message, false);
    }

    Change failed(Change change, String message) {
        return end(change, Change.FAILED, message, false);
    }

    /** For a change that failed without a verdict on its version. */
    Change interrupted(Change change, String message) {
        return end(change, Change.FAILED, message, true);
    }

    /** Says how far a change has come. */
    void note(Change change, String message) {
        update(change, Change.STARTED, message, false);
    }

    /** Turns the last change that brought the version to failed, with the reason why it failed its probation. */
    void revoke(String bundle, String version, String because) {
        changes.stream()
                .filter(change -> change.bundle().equals(bundle)
                        && change.to().equals(version)
                        && change.outcome().equals(Change.DONE)
                        && Stream.of(Action.DEPLOY, Action.CANARY, Action.PROMOTE)
                                .anyMatch(action -> action.matches(change)))
                .reduce((older, newer) -> newer)
                .ifPresent(change -> update(
                        change, Change.FAILED, change.message() + " It was rolled back later: " + because, false));
    }

    private Change end(Change change, String outcome, String message, boolean interrupted) {
        LOG.info("{} ({} by {})", message, change.action(), change.who());
        return update(change, outcome, message, interrupted);
    }

    private Change update(Change change, String outcome, String message, boolean interrupted) {
        return put(new Change(
                change.id(),
                change.time(),
                change.who(),
                change.bundle(),
                change.action(),
                change.from(),
                change.to(),
                outcome,
                message,
                interrupted));
    }

    private Change put(Change change) {
        List<Change> next = new ArrayList<>(changes);
        next.replaceAll(earlier -> earlier.id().equals(change.id()) ? change : earlier);
        if (!next.contains(change)) {
            next.add(change);
        }
        changes = List.copyOf(next.subList(Math.max(0, next.size() - KEPT), next.size()));
        try {
            file.write(new Content(changes));
        } catch (DeployException e) {
            LOG.warn(e.getMessage());
        }
        return change;
    }
}
