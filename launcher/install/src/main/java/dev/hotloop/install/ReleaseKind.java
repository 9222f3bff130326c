package dev.hotloop.install;

import dev.hotloop.manifests.Manifests;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * Installs the kind Release, whose schema is in this jar. On kcp it has an export that only the provider workspace binds;
 * on plain Kubernetes it is a CRD.
 */
final class ReleaseKind {
    static final String EXPORT = "hotloop-releases";

    private ReleaseKind() {}

    static List<ObjectNode> documents(boolean kcp) {
        if (!kcp) {
            return Crds.documents(manifests());
        }
        List<ObjectNode> documents = new ArrayList<>(Exports.documents(manifests()));
        ObjectNode binding = Documents.named(Exports.API, "APIBinding", EXPORT);
        binding.withObject("/spec/reference/export").put("name", EXPORT);
        documents.add(binding);
        return documents;
    }

    /** Makes every check, and returns the step that writes. */
    static Runnable prepare(Store provider, Manifests manifests) {
        if (!provider.plane().isKcp()) {
            return new Crds(provider, manifests).prepare();
        }
        Runnable export = new Exports(provider, manifests, new Ledger(List.of(), Removal.DROPPED)).prepare();
        return () -> {
            export.run();
            new Bindings(provider, provider.workspace(), Polling.LONG).bind(List.of(manifests.export(EXPORT)));
        };
    }

    static Manifests manifests() {
        try {
            return Manifests.in(List.of(Path.of(ReleaseKind.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI())));
        } catch (URISyntaxException e) {
            throw new AssertionError("A class path holds only files", e);
        }
    }
}
