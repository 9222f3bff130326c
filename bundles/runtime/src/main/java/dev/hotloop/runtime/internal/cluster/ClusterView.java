package dev.hotloop.runtime.internal.cluster;

import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What dispatching reads of one server's caches. Thread-safe. {@link #pathOf}, {@link #binds} and {@link #pending} take
 * no lock. The others do, so do not call them with a lock held that a listener takes.
 */
public interface ClusterView {
    /** The workspaces that bind an export in use. */
    Collection<Workspace> workspaces();

    /** Null if the logical cluster binds no export in use. */
    @Nullable
    String pathOf(String cluster);

    boolean binds(String cluster, String export);

    /** The first of the sources whose cached objects in that logical cluster may be incomplete. */
    @Nullable
    Source pending(Collection<Source> sources, String cluster);

    /**
     * The whole object, which may take a request. A recreated object reads as absent until listeners have heard that its
     * predecessor was deleted.
     */
    @Nullable
    Stored read(Source source, Key key);

    /** See {@link Topology#load}. */
    @Nullable
    Stored load(Source source, Stored object);

    /** The keys of the cached objects that the request names, the one that was written last first. */
    List<Key> find(Source source, Request request);

    /**
     * The keys of the cached objects in that logical cluster that may have the value in the index. Runs the index's
     * function.
     */
    List<Key> find(Source source, String cluster, Index<?> index, String value);

    /** See {@link Topology#whyGone}. */
    Gone.@Nullable Reason whyGone(Source source, Stored last);

    /** Keeps the source watched until the result is closed. The listener runs under the store's lock. */
    Registration watch(Source source, @Nullable Consumer<Change> listener);

    /** See {@link Topology#holdEverywhere}. */
    Registration watchEverywhere(Source source);

    /** Whether the source is not cached in that logical cluster, or is being listed there for that reason. */
    boolean isUncached(Source source, String cluster);

    Registration listen(Topology.Listener listener);
}
