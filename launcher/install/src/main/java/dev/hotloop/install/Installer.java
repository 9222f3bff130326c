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
import java.util.stream.Stream;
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
    private final boolean allowsBreaking;
    private final WebhookOptions webhookOptions;

    /**
     * @param provider the path of the workspace that holds the exports
     * @param report gets a line for each change
     */
    public Installer(ControlPlane plane, String provider, Consumer<String> report) {
        this(new Store(plane, provider, report), Removal.DROPPED, false, WebhookOptions.REMEMBERED);
    }

    private Installer(Store provider, Removal removal, boolean allowsBreaking, WebhookOptions webhookOptions) {
        this.plane = provider.plane();
        this.provider = provider;
        this.removal = removal;
        this.allowsBreaking = allowsBreaking;
        this.webhookOptions = webhookOptions;
    }

    /** An installer that takes away other rights than the {@linkplain Removal#DROPPED dropped} ones. */
    public Installer removing(Removal other) {
        return new Installer(provider, other, allowsBreaking, webhookOptions);
    }

    /** @param allowed whether a change of schema that could harm stored objects is only reported, and not refused */
    public Installer allowingBreaking(boolean allowed) {
        return new Installer(provider, removal, allowed, webhookOptions);
    }

    public Installer withWebhooks(WebhookOptions options) {
        return new Installer(provider, removal, allowsBreaking, options);
    }

    /** What {@link #install} and {@link #identity} would write into an empty kcp, as YAML. */
    public static String preview(Manifests manifests, boolean identityOnly) {
        List<ObjectNode> documents = new ArrayList<>(identityOnly ? List.of() : Exports.documents(manifests));
        documents.addAll(Identity.forJars(manifests, true));
        documents.addAll(ReleaseKind.documents(true));
        return Yaml.write(documents);
    }

    /**
     * Like {@link #preview}, for this server, which may be plain Kubernetes. It fails where the real run would refuse.
     * Comments give that run's warnings, and name what it would remove.
     */
    public String dryRun(Manifests manifests, boolean identityOnly) {
        List<ObjectNode> documents = new ArrayList<>();
        List<String> removals = new ArrayList<>();
        Installer silent = new Installer(
                new Store(plane, provider.workspace(), line -> {}), removal, allowsBreaking, webhookOptions);
        boolean exists = providerExists();
        Prepared prepared = silent.prepare(manifests, identityOnly, exists);
        if (!identityOnly) {
            if (plane.isKcp()) {
                Exports exports = new Exports(provider, prepared.manifests(), ledger(manifests));
                documents.addAll(exports.documents());
                removals.addAll(exports.removals());
            } else {
                documents.addAll(Crds.documents(prepared.manifests()));
            }
        }
        documents.addAll(prepared.webhooks().documents());
        List<ObjectNode> identity = Identity.forJars(manifests, plane.isKcp());
        documents.addAll(identity);
        documents.addAll(ReleaseKind.documents(plane.isKcp()));
        if (exists) {
            removals.addAll(new Identity(provider).removals(identity, ledger(manifests)));
        }
        return Yaml.write(documents)
                + Stream.of(
                                prepared.warnings().stream(),
                                prepared.webhooks().changes().stream(),
                                removals.stream().map(line -> "would remove " + line))
                        .flatMap(lines -> lines)
                        .map(line -> "# " + line + "\n")
                        .collect(Collectors.joining());
    }

    /** A line for each difference between the served schemas and the jars', with the breaking ones first. */
    public List<String> diff(Manifests manifests) {
        boolean exists = providerExists();
        WebhookEndpoint endpoint = new WebhookEndpoint(provider, webhookOptions, exists);
        Upgrade upgrade = new Upgrade(provider, manifests, exists, endpoint, allowsBreaking);
        WebhookRegistration webhooks = new WebhookRegistration(endpoint, manifests.declarations(), removal);
        return Stream.of(
                        Stream.concat(upgrade.breaking().stream(), webhooks.gaps().stream())
                                .map(line -> "breaking  " + line),
                        upgrade.harmless().stream().map(line -> "harmless  " + line),
                        upgrade.notes().stream(),
                        webhooks.changes().stream())
                .flatMap(lines -> lines)
                .toList();
    }

    /**
     * Installs the provider workspace, the schemas and the exports; on plain Kubernetes, CRDs. All checks come before the
     * first write.
     */
    public void install(Manifests manifests) {
        install(manifests, false);
    }

    /** @param identityOnly whether to leave the jars' schemas and exports alone, and install only the kind Release */
    public void install(Manifests manifests, boolean identityOnly) {
        if (!identityOnly && !providerExists()) {
            prepare(manifests, false, false);
            plane.createWorkspace(provider.workspace());
        }
        Prepared prepared = prepare(manifests, identityOnly, true);
        prepared.writes().forEach(Runnable::run);
        prepared.warnings().forEach(provider.report());
    }

    /**
     * The last step of {@link #install} by itself, for after a deploy.
     *
     * @return false if some webhook was left out, because no host answers it
     */
    public boolean registerWebhooks(Manifests manifests) {
        WebhookEndpoint endpoint = new WebhookEndpoint(provider, webhookOptions, true);
        WebhookRegistration registration = new WebhookRegistration(endpoint, manifests.declarations(), removal);
        endpoint.store();
        return registration.registerAnswered();
    }

    private record Prepared(
            Manifests manifests, WebhookRegistration webhooks, List<String> warnings, List<Runnable> writes) {}

    /** Throws whatever refuses an installation, and writes nothing. */
    private Prepared prepare(Manifests given, boolean identityOnly, boolean exists) {
        if (!identityOnly && declaresNothing(given)) {
            throw new InstallException("there is nothing to install: no jar has files under " + Manifests.FOLDER
                    + "; mark your kind with @ApiKind and build again, or give the jar that holds the kinds");
        }
        Ledger ledger = ledger(given);
        WebhookEndpoint endpoint = new WebhookEndpoint(provider, webhookOptions, exists);
        WebhookRegistration webhooks = identityOnly
                ? new WebhookRegistration(endpoint, List.of(), Removal.NONE)
                : new WebhookRegistration(endpoint, given.declarations(), removal);
        Upgrade jars =
                new Upgrade(provider, identityOnly ? Manifests.in(List.of()) : given, exists, endpoint, allowsBreaking);
        Upgrade releases = new Upgrade(provider, ReleaseKind.manifests(), exists, endpoint, allowsBreaking);
        List<String> breaking = Stream.of(jars.breaking(), releases.breaking(), webhooks.gaps())
                .flatMap(List::stream)
                .toList();
        if (!breaking.isEmpty() && !allowsBreaking) {
            throw new InstallException("nothing was changed, because tenants' data could be lost or blocked: "
                    + String.join("; ", breaking) + ". Correct that, or go on with `install --allow-breaking`");
        }
        List<Runnable> writes = new ArrayList<>();
        writes.add(endpoint::store);
        writes.addAll(jars.firstWrites());
        writes.addAll(releases.firstWrites());
        if (exists) {
            writes.add(webhooks::registerForNewKinds);
            if (!identityOnly) {
                writes.add(
                        plane.isKcp()
                                ? new Exports(provider, jars.manifests(), ledger).prepare()
                                : new Crds(provider, jars.manifests()).prepare());
            }
            writes.add(ReleaseKind.prepare(provider, releases.manifests()));
            writes.add(webhooks::registerAnswered);
            new Identity(provider).requireOurs(Identity.forJars(given, plane.isKcp()));
        } else {
            new Exports(provider, jars.manifests(), ledger).checkAhead();
        }
        List<String> warnings = Stream.concat(
                        breaking.stream().map(line -> "warning: breaking change to " + line), jars.notes().stream())
                .toList();
        return new Prepared(jars.manifests(), webhooks, warnings, writes);
    }

    /** On kcp an absent workspace refuses all requests. */
    private boolean providerExists() {
        return !plane.isKcp() || provider.list(Exports.API, "APIExport").isPresent();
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
        binder(exports).accept(workspace);
    }

    /** Reads and checks the exports once. The result {@linkplain #bind(String, Collection) binds} a workspace, and is thread-safe. */
    public Consumer<String> binder(Collection<String> exports) {
        plane.requireKcp("has nothing to bind");
        List<Export> present = exports();
        List<String> names = present.stream().map(Export::name).toList();
        for (String export : exports) {
            if (!names.contains(export)) {
                throw new InstallException(provider.workspace() + " has no export '" + export + "', only " + names
                        + "; run `hotloop install` with the jar that holds it");
            }
        }
        return workspace -> new Bindings(
                        new Store(plane, workspace, provider.report()), provider.workspace(), Polling.LONG)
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
                && manifests.declarations().stream()
                        .allMatch(jar -> jar.uses().isEmpty() && jar.webhooks().isEmpty());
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
