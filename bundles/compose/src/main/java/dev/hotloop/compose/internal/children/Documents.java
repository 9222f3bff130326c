package dev.hotloop.compose.internal.children;

import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Builds the documents that are applied. */
public final class Documents {
    private Documents() {}

    /** The component as an object, not yet marked as anyone's child. */
    public static Untyped of(Desired component) {
        Untyped object = Untyped.of(component.type().kind(), Meta.named(component.name()));
        return component.spec() == null ? object : object.with("spec", component.spec());
    }

    /** The object as the root's child, without what only the server or the child's own controller may say. */
    static Untyped child(Root root, boolean home, Resource object) {
        Untyped document = Untyped.of(object);
        document.json().remove("status");
        Meta given = object.metadata();
        Map<String, String> labels = new TreeMap<>(root.labels());
        labels.put(Labels.COMPONENT, document.kind().name());
        labels.putAll(given.labels());
        Meta meta = Meta.named(given.name())
                .withNamespace(given.namespace())
                .withLabels(labels)
                .withAnnotations(given.annotations())
                .withOwners(home ? List.of(root.reference()) : given.ownerReferences());
        for (String finalizer : given.finalizers()) {
            meta = meta.withFinalizer(finalizer);
        }
        return document.with("metadata", meta);
    }
}
