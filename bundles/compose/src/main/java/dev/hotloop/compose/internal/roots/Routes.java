package dev.hotloop.compose.internal.roots;

import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Says which roots of one kind an event wakes: the one that the object names, and those that listen for it. A root
 * listens while it waits on objects that are not its children: the holder of a name that it wants, or the workloads of
 * its teardown. An event never wakes a root in another workspace. The next version passes over every root, so nothing
 * here needs to outlive a swap. Thread-safe.
 */
final class Routes {
    /** The subject that stands for every workload of a workspace. */
    static final String WORKLOADS = "workloads";

    private static final int LABEL_LIMIT = 63;

    private record Key(String cluster, String name) {}

    private final String rootKind;
    private final Map<Key, Set<String>> rootsBySubject = new HashMap<>();
    private final Map<Key, Key> subjectByRoot = new HashMap<>();

    Routes(String rootKind) {
        this.rootKind = rootKind;
    }

    /**
     * Replaces what the root listens for. Read the subject after this call, or an event may be missed.
     *
     * @param subject {@link #WORKLOADS}, or one object as {@code Kind/name}
     */
    synchronized void listen(Request root, String subject) {
        stopListening(root);
        Key key = new Key(root.cluster(), subject);
        subjectByRoot.put(new Key(root.cluster(), root.name()), key);
        rootsBySubject.computeIfAbsent(key, absent -> new HashSet<>()).add(root.name());
    }

    synchronized void stopListening(Request root) {
        Key subject = subjectByRoot.remove(new Key(root.cluster(), root.name()));
        if (subject != null) {
            rootsBySubject.computeIfPresent(subject, (same, names) -> {
                names.remove(root.name());
                return names.isEmpty() ? null : names;
            });
        }
    }

    synchronized List<Request> listeners(Request source, String subject) {
        return rootsBySubject.getOrDefault(new Key(source.cluster(), subject), Set.of()).stream()
                .map(source::sibling)
                .toList();
    }

    /** @param key the child as {@code Kind/name} */
    List<Request> forChild(Request source, String key, Meta child) {
        List<Request> roots = new ArrayList<>(listeners(source, key));
        child.controller()
                .filter(owner -> owner.kind().equals(rootKind))
                .map(owner -> owner.name())
                .or(() -> nameInLabels(source, child))
                .ifPresent(name -> roots.add(source.sibling(name)));
        return roots;
    }

    private Optional<String> nameInLabels(Request source, Meta child) {
        String prefix = rootKind.toLowerCase(Locale.ROOT) + ".";
        String cluster = child.label(Labels.ROOT_CLUSTER).orElse(source.cluster());
        return child.label(Labels.ROOT)
                .filter(label -> label.startsWith(prefix)
                        && cluster.equals(source.cluster())
                        && child.label(Labels.ROOT_KIND).orElse(rootKind).equals(rootKind))
                // A label of full length may end in a hash, and then the name cannot be read from it.
                .map(label -> label.length() == LABEL_LIMIT ? Request.ALL : label.substring(prefix.length()));
    }
}
