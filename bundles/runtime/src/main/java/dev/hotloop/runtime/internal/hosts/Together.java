package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.slot.Disabled;
import dev.hotloop.runtime.internal.slot.Machinery;
import dev.hotloop.runtime.internal.slot.Policy;
import dev.hotloop.runtime.internal.slot.Registry;
import dev.hotloop.runtime.internal.slot.Reports;
import dev.hotloop.runtime.internal.slot.Share;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Settings;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.topology.Site;
import dev.hotloop.runtime.internal.transport.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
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
public final class Together implements Regime {
    private static final Logger LOG = LoggerFactory.getLogger(Together.class);
    private static final long AFTER_A_FAILURE = TimeUnit.MILLISECONDS.toNanos(500);

    private final Machinery machinery;
    private final Server server;
    private final Reports reports;
    private final DisabledFile file;
    private final Board board;
    private final Membership membership;
    private final Ability ability = new Ability();
    /** Also raised by every hand-over, which is when the bundles that could run here change. */
    private final Signal news;

    private final Enactor enactor;
    /** Held from reading the decisions until they are submitted, so that older ones never follow newer ones. */
    private final Object deciding = new Object();
    /** Guarded by {@link #deciding}. */
    private @Nullable Disabled mirrored;

    private final Thread thread;
    private volatile boolean leaving;
    private volatile boolean stopped;
    private volatile boolean decided;
    private volatile boolean working;
    private volatile String trouble = "";
    private volatile List<String> complaints = List.of();

    /** @param server should give up on a request within a fraction of the lease */
    public Together(Registry registry, Machinery machinery, Server server, DisabledFile file) {
        this.machinery = machinery;
        this.server = server;
        this.reports = new Reports(registry);
        this.file = file;
        this.news = machinery.reassigned();
        this.board = new Board(
                server,
                () -> machinery.topology().site(Duration.ZERO),
                "group" + machinery.settings().get().sliceSuffix());
        this.membership = new Membership(
                board,
                machinery.clock(),
                System.getenv().getOrDefault("HOSTNAME", "host") + "/"
                        + ProcessHandle.current().pid());
        this.enactor = new Enactor(registry::enact, news::raise);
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
        return Stream.concat(Stream.of(trouble), complaints.stream())
                .filter(problem -> !problem.isEmpty())
                .toList();
    }

    @Override
    public void change(UnaryOperator<Disabled> change) {
        CompletableFuture<Void> enacted;
        synchronized (deciding) {
            Disabled next = decide(before -> before.with(change.apply(before.disabled())))
                    .disabled();
            mirror(next);
            enacted = submit(next, enactor.latest().shares());
        }
        enacted.join();
    }

    @Override
    public void require(String bundle, boolean required) {
        decide(before -> before.wanting(bundle, required ? reports.builds().get(bundle) : null));
        news.raise();
    }

    @Override
    public void review() {
        if (!enactor.latest().served().equals(machinery.settings().get().workspaces())) {
            news.raise();
        }
    }

    @Override
    public void close() {
        synchronized (deciding) {
            leaving = true;
        }
        // The Lease is renewed meanwhile, so the draining work may go on writing.
        enactor.close();
        stopped = true;
        news.raise();
        try {
            thread.join(machinery.settings().get().lease().toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        List<ListWatch> watches = new ArrayList<>();
        try {
            while (!stopped) {
                long seen = news.count();
                long idle = AFTER_A_FAILURE;
                try {
                    if (watches.isEmpty()) {
                        watches.addAll(List.of(watch(board.membersUrl()), watch(board.decisionsUrl())));
                    }
                    idle = round() ? 0 : membership.idleNanos();
                    trouble = "";
                } catch (RuntimeException e) {
                    trouble =
                            e instanceof IllegalStateException ? String.valueOf(e.getMessage()) : Failures.describe(e);
                    if (e instanceof ApiException.Unavailable busy) {
                        idle = Math.max(idle, busy.retryAfter().toNanos());
                    }
                    if (!membership.valid()) {
                        standDown();
                    }
                }
                news.awaitAfter(seen, idle);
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
            standDown();
            if (!enactor.inUse().isEmpty()) {
                // Joining again would let the old work write, although others may have it by now.
                throw new IllegalStateException(
                        "This host has lost its Lease, and joins again once its work has drained.");
            }
        }
        Map<String, Share> claims = new HashMap<>();
        Set<String> able = Set.of();
        synchronized (deciding) {
            if (!leaving) {
                Decisions decisions = decide(UnaryOperator.identity());
                mirror(decisions.disabled());
                Ability.Verdict verdict = ability.judge(reports.builds(), decisions.wanted());
                able = verdict.able();
                complaints = verdict.complaints();
                var unused = submit(decisions.disabled(), grant(able, members, claims));
                decided = membership.present();
            }
        }
        Map<String, Share> inUse = enactor.inUse();
        working = !inUse.isEmpty();
        inUse.forEach((bundle, share) -> claims.merge(bundle, share, Share::or));
        return membership.publish(machinery.settings().get().lease(), sharded(), able, claims);
    }

    /**
     * @param claims receives what this host is to claim next
     * @return what it may run: what is due to it, has been in its Lease since before this look, and is in no other
     */
    private Map<String, Share> grant(Set<String> able, List<Member> members, Map<String, Share> claims) {
        String me = membership.name();
        Map<String, Share> granted = new HashMap<>();
        for (String bundle : able) {
            Share held = enactor.latest().shares().getOrDefault(bundle, Share.NONE);
            Share free = Division.due(me, bundle, members)
                    .without(Division.taken(me, bundle, members).without(held));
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

    private void standDown() {
        synchronized (deciding) {
            var unused = submit(enactor.latest().disabled(), Map.of());
        }
    }

    private CompletableFuture<Void> submit(Disabled disabled, Map<String, Share> shares) {
        if (leaving) {
            return CompletableFuture.completedFuture(null);
        }
        Map<String, Share> held = enactor.latest().shares();
        if (shares.entrySet().stream()
                .anyMatch(share -> !share.getValue()
                        .without(held.getOrDefault(share.getKey(), Share.NONE))
                        .isEmpty())) {
            machinery.topology().catchUp();
        }
        working = working || !shares.isEmpty();
        return enactor.submit(
                new Policy(machinery.settings().get().workspaces(), disabled, Map.copyOf(shares), Share.NONE));
    }

    /** Keeps the decision for the day that this host runs alone again. */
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

    private Decisions decide(UnaryOperator<Decisions> change) {
        return board.decide(() -> Decisions.NONE.with(file.read()), change);
    }

    private boolean sharded() {
        return machinery.settings().get().hosts() == Settings.Hosts.SHARDED;
    }

    /** Only hurries the next round, which reads from the server. */
    private ListWatch watch(String url) {
        Store store = new Store(cluster -> false);
        store.subscribe(change -> {
            if (change.type() == Change.Type.DELETED
                    || !change.object().key().name().equals(membership.name())) {
                news.raise();
            }
        });
        ListWatch watch = new ListWatch(server, machinery.settings(), Bounds::of, url, Site.ONLY, store, () -> {});
        watch.start("hosts");
        return watch;
    }
}
