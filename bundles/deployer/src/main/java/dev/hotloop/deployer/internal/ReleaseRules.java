package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.internal.Release.Artifact;
import dev.hotloop.deployer.internal.Release.Condition;
import dev.hotloop.deployer.internal.Release.Host;
import dev.hotloop.deployer.internal.Release.Phase;
import dev.hotloop.deployer.internal.Release.State;
import dev.hotloop.deployer.internal.Release.Status;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the hosts roll a Release out as one, as pure functions. There is no leader. Each host puts its own entry into the
 * status, works out the rest from all entries, and stores that unless another host was first. All get the same result, so
 * the writes end when no entry changes.
 *
 * <pre>
 * Pending -> Rolling -> Probation -> Released or Canary      each when every live host has got there
 * Pending, Rolling or Probation -> Failed                    when one host has failed
 * Rolling -> Pending                                         when a host has ended in a wave
 * </pre>
 */
final class ReleaseRules {
    private static final Comparator<Release> PRECEDENCE = Comparator.comparing((Release release) -> !release.governs())
            .thenComparing(Release::created)
            .thenComparing(Release::name);

    /** If a host ends in a wave once more, the jar is taken to be the cause. */
    private static final int MOST_RESTARTS = 2;

    private ReleaseRules() {}

    /** Starts a new attempt if the spec names another jar or canary, or has changed in any way since a failure. */
    static Release begin(Release release) {
        Status last = release.status();
        if (last.target().equals(release.spec().jar())
                && last.canary().equals(release.spec().canary())
                && (last.phase() != Phase.Failed || last.observedGeneration() == release.generation())) {
            return release;
        }
        return release.with(newAttempt(release, 0));
    }

    private static Status newAttempt(Release release, int restarts) {
        Status last = release.status();
        return new Status(
                release.generation(),
                Math.max(release.generation(), last.attempt() + 1),
                restarts,
                Phase.Pending,
                last.current() == null ? "" : last.bundle(),
                "",
                0,
                0,
                release.spec().jar(),
                release.spec().canary(),
                last.current(),
                last.previous(),
                List.of(),
                last.conditions());
    }

    /**
     * A host that has gone without passing a wave that could begin. The others pass a wave without its workspaces, so
     * those have had no verdict.
     */
    private static Optional<Host> endedInAWave(Release release, Map<String, String> live) {
        List<Host> hosts = release.status().hosts();
        int least = hosts.stream().mapToInt(Host::wave).min().orElse(0);
        int most = hosts.stream().mapToInt(Host::wave).max().orElse(0);
        return hosts.stream()
                .filter(host -> release.status().phase() == Phase.Rolling && !live.containsKey(host.lease()))
                .filter(host -> host.state() == State.Rolling)
                .filter(host -> host.wave() < most
                        || (host.wave() == least && !release.spec().paused()))
                .findFirst();
    }

    /** The other Release that has the bundle: the one that is in effect, or else the oldest. */
    static Optional<Release> rival(Release release, String bundle, List<Release> all) {
        return all.stream()
                .filter(other -> !bundle.isEmpty() && other.status().bundle().equals(bundle))
                .filter(other -> other.governs() || other.status().phase() != Phase.Failed)
                .filter(other -> !other.uid().equals(release.uid()) && PRECEDENCE.compare(other, release) < 0)
                .min(PRECEDENCE);
    }

    /** The last wave that may begin: none until the jar has started everywhere, then the first that some host has not passed. */
    static int allowedWave(Release release, Map<String, String> live) {
        return release.spec().paused() || endedInAWave(release, live).isPresent()
                ? 0
                : entries(release.status().hosts(), live).stream()
                        .mapToInt(host -> host.state().serves()
                                ? Integer.MAX_VALUE
                                : host.state() == State.Rolling ? host.wave() + 1 : 0)
                        .min()
                        .orElse(0);
    }

    /**
     * @param jar the target, if this host has it
     * @param live from Lease to name
     */
    static Status next(Release release, Host own, @Nullable Jar jar, Map<String, String> live, Instant now) {
        Status last = release.status();
        Optional<Host> ended = endedInAWave(release, live).filter(host -> own.state() != State.Failed);
        if (ended.isPresent() && last.restarts() < MOST_RESTARTS) {
            return newAttempt(release, last.restarts() + 1);
        }
        Host reported = ended.map(host -> new Host(
                        own.name(),
                        own.lease(),
                        own.version(),
                        State.Failed,
                        0,
                        0,
                        "A host has ended in its waves three times, the last time " + host.name() + " in wave "
                                + (host.wave() + 1) + ". The jar may end the JVM or fill the heap."))
                .orElse(own);
        List<Host> hosts = entries(last.hosts(), live).stream()
                .map(host -> host.lease().equals(own.lease()) ? reported : host)
                .toList();
        Phase phase = phase(release, hosts);
        Artifact current = last.current();
        Artifact previous = last.previous();
        if (last.canary().isEmpty() && last.phase() == Phase.Rolling && phase.serves()) {
            previous = current;
            current = last.target();
        } else if (last.canary().isEmpty() && last.phase() == Phase.Probation && phase == Phase.Failed) {
            current = previous;
            previous = null;
        }
        boolean counting = phase == Phase.Rolling || (last.phase() == Phase.Rolling && phase.serves());
        int waves = counting ? hosts.stream().mapToInt(Host::waves).max().orElse(0) : last.waves();
        int wave = phase == Phase.Rolling
                ? hosts.stream()
                        .mapToInt(host -> host.state().serves() ? waves : host.wave())
                        .min()
                        .orElse(0)
                : phase.serves() ? waves : last.wave();
        return new Status(
                release.generation(),
                last.attempt(),
                last.restarts(),
                phase,
                last.bundle().isEmpty() && jar != null ? jar.symbolicName() : last.bundle(),
                jar == null ? last.version() : jar.label(),
                wave,
                waves,
                last.target(),
                last.canary(),
                current,
                previous,
                hosts,
                conditions(release, phase, hosts, now));
    }

    /** One for each live host, whether or not it has written any. */
    private static List<Host> entries(List<Host> written, Map<String, String> live) {
        return live.keySet().stream()
                .sorted()
                .map(lease -> written.stream()
                        .filter(host -> host.lease().equals(lease))
                        .findAny()
                        .orElse(new Host(live.getOrDefault(lease, ""), lease, "", State.Fetching, 0, 0, "")))
                .toList();
    }

    private static Phase phase(Release release, List<Host> hosts) {
        Phase last = release.status().phase();
        List<State> states = hosts.stream().map(Host::state).toList();
        if (last == Phase.Failed || last == Phase.Released || last == Phase.Canary) {
            return last;
        }
        if (states.contains(State.Failed)) {
            return Phase.Failed;
        }
        if (last == Phase.Pending) {
            return !release.spec().paused() && states.stream().allMatch(State.Fetched::equals) ? Phase.Rolling : last;
        }
        if (states.stream().allMatch(State.Done::equals)) {
            return release.status().canary().isEmpty() ? Phase.Released : Phase.Canary;
        }
        return states.stream().allMatch(State::serves) ? Phase.Probation : last;
    }

    /** Flux and other tools that follow kstatus stop waiting when {@code Stalled} is true. */
    private static List<Condition> conditions(Release release, Phase phase, List<Host> hosts, Instant now) {
        Status last = release.status();
        Host behind = hosts.stream().min(Comparator.comparing(Host::state)).orElseThrow();
        boolean ready =
                phase.serves() && hosts.stream().allMatch(host -> host.state().serves());
        String reason;
        String message;
        if (last.phase() == Phase.Failed) {
            reason = phase.name();
            message = last.condition("Ready").map(Condition::message).orElse("");
        } else if (ready) {
            reason = phase.name();
            message = "Every host runs the jar" + (last.canary().isEmpty() ? "" : " in " + last.where())
                    + (phase == Phase.Probation ? ". It can still be rolled back by itself." : ".");
        } else if (release.spec().paused() && !phase.serves() && behind.state().compareTo(State.Fetched) >= 0) {
            reason = "Paused";
            message = "No further wave begins until spec.paused is removed.";
        } else {
            reason = behind.state() == State.Fetched
                    ? State.Rolling.name()
                    : behind.state().name();
            message = behind.message().isEmpty()
                    ? "Waiting for the host " + behind.name() + "."
                    : "On the host " + behind.name() + ": " + behind.message();
        }
        return List.of(
                condition(release, "Ready", ready, reason, message, now),
                condition(
                        release, "Stalled", phase == Phase.Failed, reason, phase == Phase.Failed ? message : "", now));
    }

    private static Condition condition(
            Release release, String type, boolean holds, String reason, String message, Instant now) {
        String status = holds ? "True" : "False";
        String since = release.status()
                .condition(type)
                .filter(before -> before.status().equals(status))
                .map(Condition::lastTransitionTime)
                .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString());
        return new Condition(type, status, reason, message, release.generation(), since);
    }
}
