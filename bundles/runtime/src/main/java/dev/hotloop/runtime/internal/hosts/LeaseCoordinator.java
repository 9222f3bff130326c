package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cluster.ClusterConnection;
import dev.hotloop.runtime.internal.lifecycle.Registry;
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
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One of several hosts. Each writes into its own Lease what it claims, and starts on a claim only if it then
 * <em>reads</em> that no other Lease claims the same. Of two hosts that claim at once, at least one sees the other, so
 * no workspace ever has two. A claim is withdrawn only after its work has drained.
 */
public final class LeaseCoordinator implements Coordinator {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseCoordinator.class);
    private static final long AFTER_A_FAILURE = TimeUnit.MILLISECONDS.toNanos(500);

    private final Registry registry;
    private final Topology topology;
    private final Supplier<RuntimeConfig> settings;
    private final Server server;
    private final DisabledFile file;
    private final CoordinationStore store;
    private final Membership membership;
    private final Eligibility eligibility = new Eligibility();
    /** Also raised by every hand-over, which is when the bundles that could run here change. */
    private final Signal changed;

    private final PolicyApplier applier;
    /** Held from reading the decisions until they are submitted, so that older ones never follow newer ones. */
    private final Object deciding = new Object();
    /** Guarded by {@link #deciding}. */
    private @Nullable Disabled mirrored;

    private final Thread thread;
    private volatile boolean leaving;
    private volatile boolean stopped;
    private volatile boolean decided;
    private volatile boolean working;
    private volatile String failure = "";
    private volatile List<String> problems = List.of();

    /** @param changed the signal that the registry raises */
    public LeaseCoordinator(
            Registry registry,
            ClusterConnection cluster,
            Supplier<RuntimeConfig> settings,
            Clock clock,
            Signal changed,
            DisabledFile file) {
        this.registry = registry;
        this.topology = cluster.topology();
        this.settings = settings;
        // A renewal that hangs must fail soon enough to be tried again within the Lease.
        this.server = cluster.server(() -> settings.get().lease().dividedBy(3));
        this.file = file;
        this.changed = changed;
        this.store = new CoordinationStore(
                server,
                () -> topology.serverInfo(Duration.ZERO),
                "group" + settings.get().sliceSuffix());
        this.membership = new Membership(
                store,
                clock,
                System.getenv().getOrDefault("HOSTNAME", "host") + "/"
                        + ProcessHandle.current().pid());
        this.applier = new PolicyApplier(registry::apply, changed::raise);
        this.thread = Threads.start("hosts", this::run);
    }

    @Override
    public String role() {
        return sharded() ? "sharded" : refusal().isEmpty() ? "active" : "standby";
    }

    @Override
    public String refusal() {
        if (!working) {
            return "this host stands by.";
        }
        return membership.valid() ? "" : "this host could not renew its Lease in time.";
    }

    @Override
    public boolean decided() {
        return decided && membership.valid();
    }

    @Override
    public List<String> problems() {
        return Stream.concat(Stream.of(failure), problems.stream())
                .filter(problem -> !problem.isEmpty())
                .toList();
    }

    @Override
    public void change(UnaryOperator<Disabled> change) {
        CompletableFuture<Void> applied;
        synchronized (deciding) {
            Disabled next = updateDecisions(before -> before.with(change.apply(before.disabled())))
                    .disabled();
            mirror(next);
            applied = submit(next, applier.latest().shares());
        }
        applied.join();
    }

    @Override
    public void require(String bundle, boolean required) {
        updateDecisions(before ->
                before.wanting(bundle, required ? registry.servedVersions().get(bundle) : null));
        changed.raise();
    }

    @Override
    public void review() {
        if (!applier.latest().served().equals(settings.get().workspaces())) {
            changed.raise();
        }
    }

    @Override
    public void close() {
        synchronized (deciding) {
            leaving = true;
        }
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
        try {
            while (!stopped) {
                long seen = changed.count();
                long idle = AFTER_A_FAILURE;
                try {
                    if (watches.isEmpty()) {
                        watches.addAll(List.of(watch(store.membersUrl()), watch(store.decisionsUrl())));
                    }
                    idle = round() ? 0 : membership.idleNanos();
                    failure = "";
                } catch (RuntimeException e) {
                    failure =
                            e instanceof IllegalStateException ? String.valueOf(e.getMessage()) : Failures.describe(e);
                    if (e instanceof ApiException.Unavailable busy) {
                        idle = Math.max(idle, busy.retryAfter().toNanos());
                    }
                    if (!membership.valid()) {
                        releaseAll();
                    }
                }
                changed.awaitAfter(seen, idle);
            }
            membership.leave();
        } catch (InterruptedException | ApiException e) {
            LOG.warn("This host's Lease is left to run out: {}", Failures.describe(e));
        } finally {
            watches.forEach(ListWatch::close);
        }
    }

    /** @return whether another round is due at once */
    private boolean round() {
        List<Member> members = membership.members();
        if (!membership.present()) {
            releaseAll();
            if (!applier.inUse().isEmpty()) {
                // Joining again would let the old work write, although others may have it by now.
                throw new IllegalStateException(
                        "This host has lost its Lease, and joins again once its work has drained.");
            }
        }
        Map<String, Share> claims = new HashMap<>();
        Set<String> eligible = Set.of();
        synchronized (deciding) {
            if (!leaving) {
                Decisions decisions = updateDecisions(UnaryOperator.identity());
                mirror(decisions.disabled());
                Eligibility.Outcome outcome = eligibility.check(registry.servedVersions(), decisions.wanted());
                eligible = outcome.eligible();
                problems = outcome.problems();
                var unused = submit(decisions.disabled(), grant(eligible, members, claims));
                if (decided != membership.present()) {
                    decided = membership.present();
                    changed.raise();
                }
            }
        }
        Map<String, Share> inUse = applier.inUse();
        working = !inUse.isEmpty();
        inUse.forEach((bundle, share) -> claims.merge(bundle, share, Share::or));
        return membership.publish(settings.get().lease(), sharded(), eligible, claims);
    }

    /**
     * @param claims receives what this host is to claim next
     * @return what it may run: what is due to it, has been in its Lease since before this read, and is in no other
     */
    private Map<String, Share> grant(Set<String> eligible, List<Member> members, Map<String, Share> claims) {
        String me = membership.name();
        Map<String, Share> granted = new HashMap<>();
        for (String bundle : eligible) {
            Share held = applier.latest().shares().getOrDefault(bundle, Share.NONE);
            Share free = Sharding.due(me, bundle, members)
                    .without(Sharding.taken(me, bundle, members).without(held));
            Share published = members.stream()
                    .filter(member -> member.name().equals(me))
                    .map(member -> member.claim(bundle))
                    .reduce(Share.NONE, Share::or);
            claims.put(bundle, free);
            granted.put(bundle, membership.valid() ? free.and(published) : Share.NONE);
        }
        claims.values().removeIf(Share::isEmpty);
        granted.values().removeIf(Share::isEmpty);
        return granted;
    }

    private void releaseAll() {
        synchronized (deciding) {
            var unused = submit(applier.latest().disabled(), Map.of());
        }
    }

    private CompletableFuture<Void> submit(Disabled disabled, Map<String, Share> shares) {
        if (leaving) {
            return CompletableFuture.completedFuture(null);
        }
        Map<String, Share> held = applier.latest().shares();
        List<String> gaining = shares.entrySet().stream()
                .filter(share -> !share.getValue()
                        .without(held.getOrDefault(share.getKey(), Share.NONE))
                        .isEmpty())
                .map(Map.Entry::getKey)
                .toList();
        if (!gaining.isEmpty()) {
            // The caches may lack the last writes of the host that had these workspaces.
            topology.catchUp(registry.sourcesOf(gaining));
        }
        working = working || !shares.isEmpty();
        return applier.submit(new Policy(settings.get().workspaces(), disabled, Map.copyOf(shares), Share.NONE));
    }

    /** Copies the disabled set to the home, in case this host later runs alone. */
    private void mirror(Disabled disabled) {
        if (disabled.equals(mirrored)) {
            return;
        }
        mirrored = disabled;
        try {
            file.write(disabled);
        } catch (IllegalStateException e) {
            LOG.warn("The disabled set is stored for all hosts, but not in this one's home: {}", Failures.describe(e));
        }
    }

    private Decisions updateDecisions(UnaryOperator<Decisions> change) {
        return store.updateDecisions(() -> Decisions.NONE.with(file.read()), change);
    }

    private boolean sharded() {
        return settings.get().hosts() == RuntimeConfig.Hosts.SHARDED;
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
        ListWatch watch = new ListWatch(server, settings, Bounds::of, url, ServerInfo.PLAIN_WORKSPACE, cache, () -> {});
        watch.start("hosts");
        return watch;
    }
}
