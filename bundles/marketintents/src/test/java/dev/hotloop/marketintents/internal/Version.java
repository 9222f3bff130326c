package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.queue.PooledDispatcher;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;

/** The mailboxes of one version of the bundle, with the test in the place of the runtime. */
final class Version implements TopicSource, AutoCloseable {
    static final Dispatcher.Options QUICK =
            new Dispatcher.Options(4, Duration.ofMinutes(2), Duration.ofMillis(5), Duration.ofMillis(20));

    final Mailboxes mailboxes;
    final List<Key> requeued = new CopyOnWriteArrayList<>();
    final AtomicInteger lists = new AtomicInteger();
    final AtomicInteger looks = new AtomicInteger();
    final Map<Topic, Set<String>> server = new ConcurrentHashMap<>();
    volatile Function<Topic, Set<String>> lister = topic -> server.getOrDefault(topic, Set.of());
    volatile Predicate<Topic> serving = topic -> true;

    Version(SharedState state, Dispatcher.Options calls) {
        mailboxes = new Mailboxes(
                state,
                this,
                PooledDispatcher::new,
                new DeliveryOptions(Workspaces.matching("root:*"), calls, Duration.ZERO));
    }

    /** An object whose name is its UID up to any {@code #}. */
    static Snapshot snapshot(MarketKind kind, String uid, int generation, int revision) {
        Kind<Untyped> untyped = kind.kind().untyped();
        Untyped object = Untyped.of(untyped, Meta.named(uid.split("#")[0]).withUid(uid));
        object.json()
                .withObjectProperty("metadata")
                .put("generation", generation)
                .put("resourceVersion", String.valueOf(revision));
        return Snapshot.of(object);
    }

    static Key keyOf(Topic topic, String uid) {
        return new Key(topic, uid.split("#")[0]);
    }

    void subscribe(long id, Subscription subscription) {
        mailboxes.add(id, "Subscriber " + id, subscription);
    }

    void offer(Topic topic, String uid) {
        offer(topic, uid, 1, 1);
    }

    void offer(Topic topic, String uid, int generation, int revision) {
        mailboxes
                .of(topic)
                .forEach(box -> box.offer(keyOf(topic, uid), snapshot(topic.kind(), uid, generation, revision)));
    }

    void gone(Topic topic, String uid) {
        mailboxes.of(topic).forEach(box -> box.gone(keyOf(topic, uid), snapshot(topic.kind(), uid, 1, 1)));
    }

    long replays(Topic topic) {
        return requeued.stream().filter(new Key(topic, Request.ALL)::equals).count();
    }

    @Override
    public boolean serves(Topic topic) {
        looks.incrementAndGet();
        return serving.test(topic);
    }

    @Override
    public void requeue(Topic topic, String name) {
        requeued.add(new Key(topic, name));
    }

    @Override
    public Set<String> list(Topic topic) {
        lists.incrementAndGet();
        return lister.apply(topic);
    }

    @Override
    public void close() {
        mailboxes.close();
    }
}
