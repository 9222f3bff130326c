package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Diagnostics;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.admin.KeyInfo;
import dev.hotloop.runtime.admin.Readiness;
import dev.hotloop.runtime.admin.Releases;
import dev.hotloop.runtime.admin.Trial;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.admin.WebhookSetup;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import dev.hotloop.runtime.internal.cluster.ServedSchemas;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.lifecycle.Selection;
import dev.hotloop.runtime.internal.report.WorkspaceReports;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;

/** The {@link Admin} service. */
record AdminService(Engine engine, Origins origins, BundleContext runtime) implements Admin {
    /** Whoever has yet to start bundles publishes a service with this property, whose value is the reason. */
    private static final String STARTING = "hotloop.starting";

    @Override
    public HostInfo host() {
        HostInfo host = engine.host();
        List<String> reasons = startingOrStopping();
        if (reasons.isEmpty()) {
            return host;
        }
        List<String> problems =
                Stream.concat(host.problems().stream(), reasons.stream()).toList();
        return new HostInfo(false, host.server(), host.provider(), host.role(), problems);
    }

    /** Why the host is not ready whatever its controllers report: it is starting or stopping, or its webhooks are not served. */
    private List<String> startingOrStopping() {
        try {
            if (runtime.getBundle(Constants.SYSTEM_BUNDLE_ID).getState() == Bundle.STOPPING) {
                return List.of("The host is stopping.");
            }
            List<String> starting = announced(STARTING);
            return starting.isEmpty() && hasWebhooks() ? announced(WebhookSetup.CLOSED) : starting;
        } catch (InvalidSyntaxException e) {
            throw new AssertionError(e);
        } catch (IllegalStateException stopped) {
            return List.of("The runtime has stopped.");
        }
    }

    private List<String> announced(String property) throws InvalidSyntaxException {
        return Stream.ofNullable(runtime.getAllServiceReferences(null, "(" + property + "=*)"))
                .flatMap(Arrays::stream)
                .map(service -> String.valueOf(service.getProperty(property)))
                .toList();
    }

    private boolean hasWebhooks() {
        return !engine.webhooks.paths().isEmpty();
    }

    @Override
    public CompletableFuture<HostInfo> whenReady() {
        CompletableFuture<HostInfo> ready = new CompletableFuture<>();
        completeWhenReady(ready);
        return ready;
    }

    private void completeWhenReady(CompletableFuture<HostInfo> ready) {
        CompletableFuture<Void> change = nextChange();
        HostInfo host = host();
        if (host.ready()) {
            ready.complete(host);
        } else if (host.server().isEmpty()) {
            ready.completeExceptionally(
                    new IllegalStateException(host.problems().get(0)));
        } else if (!ready.isDone()) {
            var unused = change.thenRun(() -> completeWhenReady(ready)).exceptionally(stopped -> {
                ready.cancel(false);
                return null;
            });
        }
    }

    @Override
    public List<Readiness> readiness() {
        return Stream.concat(engine.reports.readiness().stream(), engine.webhookTable.readiness().stream())
                .toList();
    }

    @Override
    public CompletableFuture<Void> nextChange() {
        return engine.notifier.next();
    }

    @Override
    public List<ControllerInfo> controllers() {
        return engine.reports.controllers();
    }

    @Override
    public List<WorkspaceInfo> workspaces() {
        return engine.reports.workspaces();
    }

    @Override
    public List<WatchInfo> watches() {
        return Stream.concat(engine.cluster.health().watches().stream(), engine.clusters.watches().stream())
                .toList();
    }

    @Override
    public Diagnostics diagnostics() {
        return new Diagnostics(
                engine.stalls.current(),
                WorkspaceReports.slowest(engine.registry.slots()),
                WorkspaceReports.largest(engine.cluster.cacheUsage(), engine.cluster::pathOf),
                engine.leaks.leaks());
    }

    @Override
    public void collectRetiredVersions() {
        engine.leaks.collect();
    }

    @Override
    public List<KeyInfo> queue(String name) {
        return engine.keyReports.queue(select(name));
    }

    @Override
    public List<KeyInfo> why(String name, Request object) {
        return engine.keyReports.why(select(name), object);
    }

    @Override
    public int reconcile(String name, Workspaces where, String object) {
        return select(name).reconcile(engine.cluster, where, object);
    }

    @Override
    public void disable(String name, Workspaces where) {
        Selection selection = select(name);
        engine.coordinator().change(before -> selection.disable(before, where));
    }

    @Override
    public void enable(String name, Workspaces where) {
        Selection selection = select(name);
        engine.coordinator().change(before -> selection.enable(before, where));
    }

    @Override
    public void serve(long bundleId, Workspaces where) {
        engine.registry.serve(originOf(bundleId), where);
    }

    @Override
    public Trial startTrial(Trial.Options options, Runnable onChange) {
        return engine.registry.startTrial(originOf(options.bundleId()), options, onChange);
    }

    private Origin originOf(long bundleId) {
        Bundle chosen = runtime.getBundle(bundleId);
        if (chosen == null) {
            throw new IllegalArgumentException("No bundle has the id " + bundleId + ". `lb` lists them.");
        }
        return origins.of(chosen);
    }

    @Override
    public void requireOnAllHosts(String symbolicName, boolean required) {
        engine.coordinator().require(symbolicName, required);
    }

    @Override
    public boolean requireIfMainIsWanted(String symbolicName) {
        return engine.coordinator().requireIfMainIsWanted(symbolicName);
    }

    @Override
    public boolean bindsOtherHosts(String symbolicName) {
        return engine.coordinator().bindsOthers(symbolicName);
    }

    @Override
    public Optional<String> wantedVersion(String symbolicName) {
        return engine.coordinator().wantedVersion(symbolicName);
    }

    @Override
    public List<String> unreadableBy(Path jar) {
        List<String> missing = hasWebhooks() ? new WebhookSetupService(engine.cluster).missingIn(jar) : List.of();
        return Stream.concat(ServedSchemas.unreadableBy(jar, engine.cluster).stream(), missing.stream())
                .toList();
    }

    @Override
    public List<String> webhooksMissingIn(Path jar) {
        if (!hasWebhooks()) {
            return List.of();
        }
        return Stream.concat(
                        ServedSchemas.convertersMissingIn(jar, engine.cluster).stream(),
                        new WebhookSetupService(engine.cluster).missingIn(jar).stream())
                .toList();
    }

    @Override
    public Releases releases() {
        return engine.coordinator().releases();
    }

    private Selection select(String name) {
        return Selection.of(engine.registry, name);
    }
}
