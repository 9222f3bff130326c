package dev.hotloop.suite.faults;

import dev.hotloop.runtime.Registration;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/** The hosts of a soak, each behind a proxy of its own. For the thread that deals the deck. */
final class SoakHosts {
    private static final String TRACKED = ".*\\.(gadgets|runtime|compose|cluster|marketintents|guestcontrolplane)";

    private final List<Host> hosts = new ArrayList<>();
    private final List<FaultProxy> proxies = new ArrayList<>();
    private final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    private final Path jar = Gadgets.jar();
    private final Patience patience;
    private final Consumer<String> count;

    SoakHosts(Hotloop hotloop, SoakPlan plan, Patience patience, Consumer<String> count) {
        this.patience = patience;
        this.count = count;
        for (int i = 0; i < plan.hosts(); i++) {
            FaultProxy proxy = hotloop.proxy();
            proxy.observe(call -> count.accept(
                    call.isWrite() ? "hosts' writes" : call.isWatch() ? "hosts' watches" : "hosts' other calls"));
            proxies.add(proxy);
            hosts.add(hotloop.startHost(proxy, plan.settings()));
            Gadgets.install(hosts.get(i), jar);
        }
        noteLoaders();
    }

    List<FaultProxy> proxies() {
        return proxies;
    }

    /** Waits until a host works, and returns it. */
    Host active() {
        List<Host> active = new ArrayList<>();
        patience.until(
                "an active host",
                () -> active.addAll(hosts.stream()
                        .filter(host -> host.admin().host().role().equals("active"))
                        .toList()));
        return active.get(0);
    }

    FaultProxy proxyOf(Host host) {
        return proxies.get(hosts.indexOf(host));
    }

    Registration inject(Predicate<Call> which, Fault fault) {
        List<Registration> all =
                proxies.stream().map(proxy -> proxy.inject(which, fault)).toList();
        return () -> all.forEach(Registration::close);
    }

    void cut(Predicate<Call> which) {
        proxies.forEach(proxy -> proxy.cut(which));
    }

    void redeployGadgets() {
        redeploy("gadgets", jar);
    }

    void redeploy(String bundle, Path build) {
        awaitWatching();
        hosts.forEach(host -> host.redeploy(bundle, build));
        noteLoaders();
        count.accept("redeploys of " + bundle);
    }

    void restartActive() {
        Host host = active();
        host.restart();
        Gadgets.install(host, jar);
        noteLoaders();
        count.accept("restarts of the active host");
    }

    /** Returns when every host has listed the ConfigMaps again. They take turns, which halves what the server holds. */
    void relistConfigMaps() {
        awaitWatching();
        Predicate<Call> ofGadgets =
                call -> call.concerns("configmaps") && call.url().contains("/faults/clusters/");
        for (FaultProxy proxy : proxies) {
            AtomicBoolean listed = new AtomicBoolean();
            try (Registration lists = proxy.observe(call -> {
                // A list of one object only asks for the server's version.
                if (ofGadgets.test(call)
                        && call.method().equals("GET")
                        && !call.isWatch()
                        && !call.url().endsWith("limit=1")) {
                    listed.set(true);
                }
            })) {
                Gadgets.expire(proxy, ofGadgets.and(Call::isWatch));
                patience.until("a list of ConfigMaps", listed::get);
            }
            awaitWatching();
        }
    }

    void awaitWatching() {
        patience.untilNone("the hosts to be ready and watching", () -> {
            List<String> lacks = new ArrayList<>();
            for (Host host : hosts) {
                if (!host.admin().host().ready()) {
                    lacks.add("not ready: " + host.admin().host());
                }
                host.admin().watches().stream()
                        .filter(watch -> !watch.state().equals("watching"))
                        .forEach(watch -> lacks.add(watch.toString()));
            }
            return lacks;
        });
    }

    long unreportedWatches() {
        return proxies.stream()
                        .flatMap(proxy -> proxy.open().stream())
                        .filter(Call::isWatch)
                        .count()
                - hosts.stream().mapToInt(host -> host.admin().watches().size()).sum();
    }

    long liveLoaders() {
        return loaders.stream().filter(loader -> !loader.refersTo(null)).count();
    }

    /** Counts the finished reconciles and forgets them, or they would fill the heap. */
    void collectRuns() {
        for (Host host : hosts) {
            host.runs().forEach(run -> count.accept("reconciles that ended " + run.outcome()));
            host.forgetRuns();
        }
    }

    @Override
    public String toString() {
        return hosts.stream()
                .map(host -> host.admin().host().role() + " host, problems: "
                        + host.admin().host().problems()
                        + host.admin().controllers().stream()
                                .filter(each -> each.queued() + each.active() + each.failing() > 0)
                                .map(each -> "\n  %s: %d queued, %d active, %d failing"
                                        .formatted(each.name(), each.queued(), each.active(), each.failing()))
                                .collect(Collectors.joining()))
                .collect(Collectors.joining("\n"));
    }

    private void noteLoaders() {
        for (Host host : hosts) {
            for (Bundle bundle : host.context().getBundles()) {
                if (bundle.getSymbolicName().matches(TRACKED)) {
                    ClassLoader loader = bundle.adapt(BundleWiring.class).getClassLoader();
                    if (loaders.stream().noneMatch(known -> known.refersTo(loader))) {
                        loaders.add(new WeakReference<>(loader));
                    }
                }
            }
        }
    }
}
