package dev.hotloop.compose.internal.roots;

import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says which roots of one kind an event wakes: the one that the object names, and those in its workspace that are
 * <em>listening</em>. A root listens while it waits on objects that are not its own: a name that another holds, or the
 * VMs of its teardown. Nothing here needs to outlive a swap, since the next version passes over every root. Thread-safe.
 */
final class Routes {
    private static final int LABEL_LIMIT = 63;

    private final String rootKind;
    private final Map<String, Set<String>> listening = new ConcurrentHashMap<>();

    Routes(String rootKind) {
        this.rootKind = rootKind;
    }

    /** Call it before reading, or an event between the read and the call is missed. */
    void listen(Request root) {
        listening.merge(
                root.cluster(),
                Set.of(root.name()),
                (names, added) -> Stream.concat(names.stream(), added.stream()).collect(Collectors.toSet()));
    }

    void stopListening(Request root) {
        listening.computeIfPresent(root.cluster(), (cluster, names) -> {
            Set<String> rest =
                    names.stream().filter(name -> !name.equals(root.name())).collect(Collectors.toSet());
            return rest.isEmpty() ? null : rest;
        });
    }

    List<Request> listeners(Request source) {
        return listening.getOrDefault(source.cluster(), Set.of()).stream()
                .map(source::sibling)
                .toList();
    }

    List<Request> forChild(Request source, Meta child) {
        List<Request> roots = new ArrayList<>(listeners(source));
        child.controller()
                .filter(owner -> owner.kind().equals(rootKind))
                .ifPresent(owner -> roots.add(source.sibling(owner.name())));
        String prefix = rootKind.toLowerCase(Locale.ROOT) + ".";
        String label = child.label(Labels.ROOT).orElse("");
        if (label.startsWith(prefix)
                && child.label(Labels.ROOT_KIND).orElse(rootKind).equals(rootKind)) {
            // A label of full length may end in a hash, and then the name cannot be read from it.
            String name = label.length() == LABEL_LIMIT ? Request.ALL : label.substring(prefix.length());
            String cluster = child.label(Labels.ROOT_CLUSTER).orElse("");
            roots.add(
                    cluster.isEmpty() || cluster.equals(source.cluster())
                            ? source.sibling(name)
                            : Request.inCluster(cluster, name));
        }
        return roots.stream().distinct().toList();
    }
}
