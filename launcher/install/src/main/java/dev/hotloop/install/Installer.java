package dev.hotloop.install;

import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.manifests.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * Prepares a control plane for a host. Every step can be repeated, and then writes only what has changed. What the
 * installer did not make, it never changes, except that {@link #bind} accepts claims on a binding that exists.
 * Thread-safe. Calls block, and fail with an {@link InstallException}.
 */
public final class Installer {
    private final ControlPlane plane;
    private final Store provider;

    /**
     * @param provider the path of the workspace that holds the exports
     * @param report gets a line for each change
     */
    public Installer(ControlPlane plane, String provider, Consumer<String> report) {
        this.plane = plane;
        this.provider = new Store(plane, provider, report);
    }

    /** What {@link #install} and {@link #identity} would write into an empty kcp, as YAML. */
    public static String preview(Manifests manifests, boolean identityOnly) {
        List<ObjectNode> documents = new ArrayList<>(identityOnly ? List.of() : Exports.documents(manifests));
        documents.addAll(Identity.forExports(manifests.exports()));
        return Yaml.write(documents);
    }

    /** Like {@link #preview}, for this server, which may be plain Kubernetes. */
    public String dryRun(Manifests manifests, boolean identityOnly) {
        if (plane.isKcp()) {
            return preview(manifests, identityOnly);
        }
        List<ObjectNode> documents = new ArrayList<>(identityOnly ? List.of() : Crds.documents(manifests));
        documents.addAll(Identity.forCrds(manifests));
        return Yaml.write(documents);
    }

    /** Installs the provider workspace, the schemas and the exports; on plain Kubernetes, CRDs. */
    public void install(Manifests manifests) {
        if (manifests.isEmpty()) {
            throw new InstallException("there is nothing to install: no jar has files under " + Manifests.FOLDER
                    + "; mark your kind with @ApiKind and build again, or give the jar that holds the kinds");
        }
        if (plane.isKcp()) {
            plane.createWorkspace(provider.workspace());
            new Exports(provider, manifests).install();
        } else {
            new Crds(provider, manifests).install();
        }
    }

    /**
     * Lets the host's identity use the exports, on top of those that it can use already.
     *
     * @param manifests if empty, stands for all exports of the provider
     */
    public void allow(Manifests manifests) {
        new Identity(provider)
                .install(plane.isKcp() ? Identity.forExports(identityExports(manifests)) : Identity.forCrds(manifests));
    }

    /** Like {@link #allow}, and writes the identity's kubeconfig. */
    public void identity(Manifests manifests, Path kubeconfig) {
        allow(manifests);
        new Identity(provider).writeKubeconfig(kubeconfig);
    }

    /** Binds the workspace to all exports of the provider. */
    public void bind(String workspace) {
        bind(workspace, List.of());
    }

    /**
     * Binds the workspace, accepts the exports' claims, and waits until it serves their present schemas.
     *
     * @param exports if empty, stands for all exports of the provider
     */
    public void bind(String workspace, Collection<String> exports) {
        plane.requireKcp("has nothing to bind");
        List<Export> present = exports();
        List<String> names = present.stream().map(Export::name).toList();
        for (String export : exports) {
            if (!names.contains(export)) {
                throw new InstallException(provider.workspace() + " has no export '" + export + "', only " + names
                        + "; run `hotloop install` with the jar that holds it");
            }
        }
        new Bindings(new Store(plane, workspace, provider.report()), provider.workspace())
                .bind(present.stream()
                        .filter(export -> exports.isEmpty() || exports.contains(export.name()))
                        .toList());
    }

    private List<String> identityExports(Manifests manifests) {
        List<String> present = exports().stream().map(Export::name).toList();
        return manifests.isEmpty() ? present : manifests.exports();
    }

    private List<Export> exports() {
        return provider
                .list(Exports.API, "APIExport")
                .filter(exports -> !exports.isEmpty())
                .orElseThrow(
                        () -> new InstallException(
                                provider.workspace()
                                        + " has no exports that you can see; run `hotloop install` first, or name the provider with --workspace"))
                .stream()
                .map(Export::of)
                .toList();
    }
}
