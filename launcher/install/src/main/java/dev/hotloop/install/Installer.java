package dev.hotloop.install;

import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.manifests.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * Prepares a control plane for a host. Every step can be repeated, and then writes only what has changed. What the
 * installer did not make, it never changes, except that {@link #bind} accepts claims on a binding that exists.
 * Thread-safe. Calls block, and fail with an {@link InstallException}.
 */
public final class Installer {
    private final ControlPlane plane;
    private final Store provider;
    private final Removal removal;

    /**
     * @param provider the path of the workspace that holds the exports
     * @param report gets a line for each change
     */
    public Installer(ControlPlane plane, String provider, Consumer<String> report) {
        this(new Store(plane, provider, report), Removal.DROPPED);
    }

    private Installer(Store provider, Removal removal) {
        this.plane = provider.plane();
        this.provider = provider;
        this.removal = removal;
    }

    /** An installer that takes away other rights than the {@linkplain Removal#DROPPED dropped} ones. */
    public Installer removing(Removal other) {
        return new Installer(provider, other);
    }

    /** What {@link #install} and {@link #identity} would write into an empty kcp, as YAML. */
    public static String preview(Manifests manifests, boolean identityOnly) {
        List<ObjectNode> documents = new ArrayList<>(identityOnly ? List.of() : Exports.documents(manifests));
        documents.addAll(Identity.forJars(manifests, true));
        documents.addAll(ReleaseKind.documents(true));
        return Yaml.write(documents);
    }

    /** Like {@link #preview}, for this server, which may be plain Kubernetes. Comments name what would be removed. */
    public String dryRun(Manifests manifests, boolean identityOnly) {
        List<ObjectNode> documents = new ArrayList<>();
        List<String> removals = new ArrayList<>();
        // On kcp an absent workspace refuses all requests.
        boolean exists =
                !plane.isKcp() || provider.list(Exports.API, "APIExport").isPresent();
        if (!identityOnly) {
            if (plane.isKcp()) {
                Exports exports = new Exports(provider, manifests, ledger(manifests));
                documents.addAll(exports.documents());
                removals.addAll(exports.removals());
            } else {
                documents.addAll(Crds.documents(manifests));
            }
        }
        List<ObjectNode> identity = Identity.forJars(manifests, plane.isKcp());
        documents.addAll(identity);
        documents.addAll(ReleaseKind.documents(plane.isKcp()));
        if (exists) {
            removals.addAll(new Identity(provider).removals(identity, ledger(manifests)));
        }
        return Yaml.write(documents)
                + removals.stream().map(line -> "# would remove " + line + "\n").collect(Collectors.joining());
    }

    /** Installs the provider workspace, the schemas and the exports; on plain Kubernetes, CRDs. */
    public void install(Manifests manifests) {
        if (declaresNothing(manifests)) {
            throw new InstallException("there is nothing to install: no jar has files under " + Manifests.FOLDER
                    + "; mark your kind with @ApiKind and build again, or give the jar that holds the kinds");
        }
        if (plane.isKcp()) {
            plane.createWorkspace(provider.workspace());
            new Exports(provider, manifests, ledger(manifests)).install();
        } else {
            new Crds(provider, manifests).install();
        }
        installReleases();
    }

    /** Installs the kind Release for the hosts, which is also the last step of {@link #install}. */
    public void installReleases() {
        ReleaseKind.install(provider);
    }

    /**
     * Lets the host's identity use the exports, on top of those that other jars need.
     *
     * @param manifests if empty, stands for those of {@link #bind(String)}
     */
    public void allow(Manifests manifests) {
        List<ObjectNode> documents = Identity.forJars(manifests, plane.isKcp());
        // An initializer or terminator needs no export.
        boolean onlyStages = manifests.isEmpty()
                && manifests.declarations().stream()
                        .flatMap(jar -> jar.uses().stream())
                        .anyMatch(use -> use.name().contains(":"));
        if (plane.isKcp() && !onlyStages) {
            List<String> present = exports().stream().map(Export::name).toList();
            documents = declaresNothing(manifests) ? Identity.forExports(present) : documents;
        }
        new Identity(provider).install(documents, ledger(manifests));
    }

    /** Like {@link #allow}, and writes the identity's kubeconfig. */
    public void identity(Manifests manifests, Path kubeconfig) {
        allow(manifests);
        new Identity(provider).writeKubeconfig(kubeconfig);
    }

    /** Binds the workspace to the provider's exports. A tenant does not get those that are the provider's own. */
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
                        .filter(export -> exports.isEmpty()
                                ? !export.providerOnly() || workspace.equals(provider.workspace())
                                : exports.contains(export.name()))
                        .toList());
    }

    private Ledger ledger(Manifests manifests) {
        if (removal == Removal.UNDECLARED && manifests.isEmpty()) {
            throw new InstallException("no jar has files under " + Manifests.FOLDER
                    + ", so pruning would take every right away; give all the jars that the host runs");
        }
        return new Ledger(manifests.declarations(), removal);
    }

    private static boolean declaresNothing(Manifests manifests) {
        return manifests.isEmpty()
                && manifests.declarations().stream().allMatch(jar -> jar.uses().isEmpty());
    }

    private List<Export> exports() {
        return provider
                .list(Exports.API, "APIExport")
                .map(exports -> exports.stream()
                        .filter(export -> !Documents.name(export).equals(ReleaseKind.EXPORT))
                        .toList())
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
