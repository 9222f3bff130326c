package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.admin.Releases;
import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cluster.ClusterConnection;
import dev.hotloop.runtime.internal.hosts.Decisions.Wanted;
import dev.hotloop.runtime.internal.lifecycle.Registry;
import dev.hotloop.runtime.internal.lifecycle.ServedVersions;
import dev.hotloop.runtime.internal.routing.Disabled;
import dev.hotloop.runtime.internal.routing.Policy;
import dev.hotloop.runtime.internal.routing.Share;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.transport.Server;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what this host runs, and applies that in the registry. Thread-safe.
 *
 * <p>Each host writes into its own Lease what it claims, and starts on a claim only if it then <em>reads</em> that no
 * other Lease claims the same. Of two hosts that claim at once, at least one sees the other, so no workspace ever has
 * two. A claim is withdrawn only after its work has drained.
 */
public final class Coordinator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
    private static final long AFTER_A_FAILURE = TimeUnit.MILLISECONDS.toNanos(500);
    /** For how long after the start a call waits for the first decision, before it is refused. */
    private static final Duration JOINING = Duration.ofSeconds(10);

    private final Registry registry;
    private final Topology topology;
    private final Supplier<RuntimeConfig> settings;
    private final Server server;
    private final CoordinationStore store;
    private final Membership membership;
    private final SharedDecisions decisions;
    private final HomeJars homeJars;
    private final Eligibility eligibility;
    private final Releases releases;
    /** Also raised by every hand-over, which is when the bundles that could run here change. */
    private final Signal changed;

    private final PolicyApplier applier;
    /** Held from reading the decisions until they are submitted, so that older ones never follow newer ones. */
    private final Object deciding = new Object();

    private final CountDownLatch joined = new CountDownLatch(1);
    private final long joinBy = System.nanoTime() + JOINING.toNanos();
    private final Thread thread;
    private volatile boolean leaving;
    private volatile boolean stopped;
    private volatile boolean working;
    /** Whether the last read of the Leases found no other host. */
    private volatile boolean alone = true;
    /** Whether another host can have written to a workspace since this one filled its caches. */
    private volatile boolean othersSeen;

    private volatile Map<String, Wanted> wanted = Map.of();
    private volatile String failure = "";
    private volatile List<String> lackedJars = List.of();
    private volatile boolean hasWantedJars = true;

    /** @param changed the signal that the registry raises */
    public Coordinator(
            Registry registry,
            ClusterConnection cluster,
            Supplier<RuntimeConfig> settings,
            Clock clock,
            Signal changed,
            Path home) {
        this.registry = registry;
        this.topology = cluster.topology();
        this.settings = settings;
        // A renewal that hangs must fail soon enough to be tried again within the Lease.
        this.server = cluster.server(() -> settings.get().lease().dividedBy(3));
        this.changed = changed;
        this.store = new CoordinationStore(
                server,
                () -> topology.serverInfo(Duration.ZERO),
                "group" + settings.get().sliceSuffix());
        this.membership = new Membership(
                store,
                clock,
                System.getenv().getOrDefault("HOSTNAME", "host") + "/"
                        + ProcessHandle.current().pid(),
                HomeIdentity.of(home));
        this.decisions = new SharedDecisions(store, new DisabledFile(home.resolve("data/disabled.json")));
        this.homeJars = new HomeJars(home);
        this.eligibility = new Eligibility(homeJars);
        this.releases = new ReleaseStore(store, settings, membership.name());
        this.applier = new PolicyApplier(registry::apply, changed::raise);
        this.thread = Threads.start("hosts", this::run);
    }

    /** {@code active}, {@code standby} or {@code sharded}. */
    public String role() {
        return settings.get().sharded() ? "sharded" : working && membership.valid() ? "active" : "standby";
    }

    /** Why the host may not write now, or empty. Takes no lock, but may wait while the host is starting. */
    public String refusal() {
        if (!working) {
            awaitJoined();
        }
        if (!working) {
            return failure.isEmpty() ? "this host stands by." : "this host holds no Lease. " + failure;
        }
        return membership.valid() ? "" : "this host could not renew its Lease in time.";
    }

    /** Lets a call that comes just after the start wait until the host knows what it is to run. */
    public void awaitJoined() {
        try {
            if (joined.getCount() > 0) {
                var unused = joined.await(joinBy - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Whether the host knows what it is to run, even if that is nothing, and has the jars that are wanted of it. */
    public boolean ready() {
        return joined.getCount() == 0 && membership.valid() && hasWantedJars;
    }

    public Releases releases() {
        return releases;
    }

    /** As it was last read. */
    public Optional<String> wantedVersion(String bundle) {
        return Optional.ofNullable(wanted.get(bundle))
                .map(jars -> jars.versions().main());
    }

    public boolean othersHaveRun(String bundle) {
        return membership.othersHaveRun(bundle);
    }

    /** Whether there are other hosts, and jars of the bundle that are wanted of them. */
    public boolean bindsOthers(String bundle) {
        return !alone && wanted.containsKey(bundle);
    }

    public List<String> problems() {
        String failed = failure;
        if (failed.isEmpty()) {
            return lackedJars;
        }
        return decisions.pending()
                ? List.of(failed, "What was disabled or enabled here holds only on this host until that is put right.")
                : List.of(failed);
    }

    /**
     * Stores the change, then applies it. If it cannot be stored, this throws and nothing changes. A lone host needs only
     * its home for that, and tells the server when it can.
     */
    public void change(UnaryOperator<Disabled> change) {
        awaitJoined();
        CompletableFuture<Void> applied;
        synchronized (deciding) {
            if (alone) {
                decisions.changeLocally(change);
                try {
                    decisions.update(UnaryOperator.identity());
                } catch (ApiException e) {
                    // The next round tries again, and reports the failure.
                    changed.raise();
                }
            } else {
                decisions.update(before -> before.with(change.apply(before.disabled())));
            }
            applied = submit(decisions.disabled(), held());
        }
        applied.join();
    }

    /** Records whether the jars with which this host serves the bundle now are the wanted ones. */
    public void require(String bundle, boolean required) {
        ServedVersions build = required ? registry.servedVersions().get(bundle) : null;
        try {
            synchronized (deciding) {
                if (build != null) {
                    homeJars.asks(bundle, build.main());
                }
                Wanted jars = build == null ? null : new Wanted(build, homeJars.isDeployed(build.main()));
                wanted =
                        decisions.update(before -> before.wanting(bundle, jars)).wanted();
            }
        } catch (ApiException e) {
            if (!alone) {
                throw e;
            }
        }
        changed.raise();
    }

    /** Compares with the ConfigMap as it is stored, since a host that has just started has not read it yet. */
    public boolean requireIfMainIsWanted(String bundle) {
        ServedVersions build = registry.servedVersions().get(bundle);
        if (build == null) {
            return false;
        }
        Wanted jars = new Wanted(build, homeJars.isDeployed(build.main()));
        synchronized (deciding) {
            wanted = decisions
                    .update(before -> {
                        Wanted stored = before.wanted().get(bundle);
                        return stored == null || stored.versions().main().equals(build.main())
                                ? before.wanting(bundle, jars)
                                : before;
                    })
                    .wanted();
            changed.raise();
            boolean required = jars.equals(wanted.get(bundle));
            if (required) {
                homeJars.asks(bundle, build.main());
            }
            return required;
        }
    }

    /** Returns once the host's work has drained and other hosts may have it. */
    @Override
    public void close() {
        synchronized (deciding) {
            leaving = true;
        }
        joined.countDown();
        // The Lease is renewed meanwhile, so the draining work may go on writing.
        applier.close();
        stopped = true;
        changed.raise();
        try {
            thread.join(settings.get().lease().toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        List<ListWatch> watches = new ArrayList<>();
        Registration untilFound = topology.listen(new Topology.Listener() {
            @Override
            public void workspaceChanged(String cluster, String export) {}

            @Override
            public void watchesChanged() {
                changed.raise();
            }
        });
        try {
            while (!stopped) {
                long seen = changed.count();
                long idle = AFTER_A_FAILURE;
                try {
                    if (topology.serverInfo() != null) {
                        untilFound.close();
                        idle = round() ? 0 : membership.idleNanos();
                        failure = "";
                        if (watches.isEmpty() && membership.me() != null) {
                            watches.addAll(List.of(watch(store.membersUrl()), watch(store.decisionsUrl())));
                        }
                    } else {
                        synchronized (deciding) {
                            var unused = submit(decisions.disabled(), Map.of());
                        }
                    }
                } catch (RuntimeException e) {
                    failure =
                            e instanceof IllegalStateException ? String.valueOf(e.getMessage()) : Failures.describe(e);
                    if (e instanceof ApiException.Unavailable busy) {
                        idle = Math.max(idle, busy.retryAfter().toNanos());
                    }
                    // A lone host keeps its queues and timers through an outage, and only refuses to run or write.
                    // If its Lease is still there afterwards, no other host has had its work.
                    synchronized (deciding) {
                        var unused =
                                submit(applier.latest().disabled(), alone || membership.valid() ? held() : Map.of());
                    }
                }
                changed.awaitAfter(seen, idle);
            }
            membership.leave();
        } catch (InterruptedException | ApiException e) {
            LOG.warn("This host's Lease is left to run out: {}", Failures.describe(e));
        } finally {
            untilFound.close();
            watches.forEach(ListWatch::close);
        }
    }

    /** @return whether another round is due at once */
    private boolean round() {
        List<Member> members = membership.members();
        Member me = membership.me();
        alone = members.size() == (me == null ? 0 : 1);
        if (!alone || (me == null && working)) {
            othersSeen = true;
        }
        if (me == null) {
            synchronized (deciding) {
                var unused = submit(applier.latest().disabled(), Map.of());
            }
            if (!applier.inUse().isEmpty()) {
                // Joining again would let the old work write, although others may have it by now.
                throw new IllegalStateException(
                        "This host has lost its Lease, and joins again once its work has drained.");
            }
        }
        Map<String, Share> claims = new HashMap<>();
        Offer offer = Offer.NOTHING;
        synchronized (deciding) {
            if (!leaving) {
                Decisions decided = decisions.update(UnaryOperator.identity());
                wanted = decided.wanted();
                Eligibility.Verdict jars = eligibility.check(registry.servedVersions(), decided.wanted());
                offer = new Offer(settings.get().sharded(), settings.get().workspaces(), jars.eligible(), jars.spare());
                report(jars, offer, members);
                if (alone && jars.open()) {
                    claims.put(Member.ANY_BUNDLE, Share.within(offer.scope()));
                }
                if (me != null) {
                    claims.putAll(free(me, offer, members));
                    // It may run what has been in its Lease since before this read, and is in no other. With an overdue
                    // Lease it gains nothing, and refusal() stops the rest until the renewal.
                    Map<String, Share> granted = new HashMap<>(claims);
                    granted.replaceAll((bundle, share) -> share.and(
                            membership.valid()
                                    ? me.claim(bundle)
                                    : applier.latest().shareOf(bundle)));
                    var unused = submit(decided.disabled(), granted).thenRun(this::markJoined);
                }
            }
        }
        Map<String, Share> inUse = applier.inUse();
        working = !inUse.isEmpty();
        topology.setShare(Sharding.cached(inUse.values(), members));
        inUse.forEach((bundle, share) -> claims.merge(bundle, share, Share::or));
        claims.values().removeIf(Share::isEmpty);
        return membership.publish(settings.get().lease(), offer, claims);
    }

    private void markJoined() {
        if (joined.getCount() > 0) {
            joined.countDown();
            changed.raise();
        }
    }

    private void report(Eligibility.Verdict jars, Offer offer, List<Member> members) {
        List<String> lacked = new ArrayList<>(jars.lacked().values());
        for (String bundle : new TreeSet<>(jars.spare())) {
            Wanted build = wanted.get(bundle);
            if (build != null
                    && members.stream()
                            .filter(member -> !member.name().equals(membership.name()))
                            .map(Member::offer)
                            .anyMatch(other -> other.eligible().contains(bundle) && other.mayOverlap(offer))) {
                lacked.add(Eligibility.problem(bundle, build.versions()));
            }
        }
        lackedJars = List.copyOf(lacked);
        hasWantedJars = jars.lacked().isEmpty();
    }

    /** By bundle, what is due to this host and is either held by it or claimed by no other. */
    private Map<String, Share> free(Member me, Offer offer, List<Member> members) {
        Map<String, Share> free = new HashMap<>();
        Member current =
                new Member(me.name(), me.uid(), me.version(), me.joined(), me.home(), me.lease(), offer, me.claims());
        Stream.concat(offer.eligible().stream(), offer.spare().stream()).forEach(bundle -> {
            Share taken = Sharding.taken(me.name(), bundle, members)
                    .without(applier.latest().shareOf(bundle));
            free.put(bundle, Sharding.due(current, bundle, members).without(taken));
        });
        return free;
    }

    /** By symbolic name or {@link Member#ANY_BUNDLE}, what the latest policy runs. */
    private Map<String, Share> held() {
        Policy latest = applier.latest();
        Map<String, Share> held = new HashMap<>(latest.shares());
        held.put(Member.ANY_BUNDLE, latest.otherwise());
        return held;
    }

    private CompletableFuture<Void> submit(Disabled disabled, Map<String, Share> granted) {
        if (leaving) {
            return CompletableFuture.completedFuture(null);
        }
        Map<String, Share> shares = new HashMap<>(granted);
        shares.remove(Member.ANY_BUNDLE);
        shares.values().removeIf(Share::isEmpty);
        Policy next = new Policy(
                settings.get().workspaces(),
                disabled,
                Map.copyOf(shares),
                granted.getOrDefault(Member.ANY_BUNDLE, Share.NONE));
        if (othersSeen) {
            // The caches may lack the last writes of the host that had these workspaces.
            Policy before = applier.latest();
            Map<String, Share> gained = new HashMap<>();
            for (String bundle : registry.servedVersions().keySet()) {
                gained.put(bundle, next.shareOf(bundle).without(before.shareOf(bundle)));
            }
            gained.values().removeIf(Share::isEmpty);
            topology.takeOver(
                    registry.sourcesOf(gained.keySet()),
                    gained.values().stream().reduce(Share.NONE, Share::or));
        }
        if (!shares.isEmpty() || !next.otherwise().isEmpty()) {
            working = true;
        }
        return applier.submit(next);
    }

    /** An event only starts the next round early; that round reads from the server. */
    private ListWatch watch(String url) {
        Store cache = new Store(cluster -> false);
        cache.subscribe(change -> {
            if (change.type() == Change.Type.DELETED
                    || !change.object().key().name().equals(membership.name())) {
                changed.raise();
            }
        });
        ListWatch watch =
                new ListWatch(server, settings, Bounds::of, url, ServerInfo.PLAIN_WORKSPACE, cache, changed::raise);
        watch.start("hosts");
        return watch;
    }
}
