package dev.hotloop.testkit;

import dev.hotloop.runtime.Registration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Stands on loopback between a host and its server, and breaks what it is told to. It puts its own address into endpoint
 * slices and WorkspaceTypes, so the virtual workspaces go through it too. It speaks plain HTTP to the host. Thread-safe.
 *
 * <pre>{@code
 * FaultProxy proxy = hotloop.proxy();
 * Host host = hotloop.startHost(proxy);
 * proxy.once(call -> call.method().equals("POST"), new Fault.DropReply());
 * }</pre>
 */
public final class FaultProxy implements AutoCloseable {
    private static final int BACKLOG = 256;

    private record Rule(Predicate<Call> which, Fault fault) {}

    private final Origin origin;
    private final Path kubeconfig;
    private final ServerSocket listener;
    private final List<Rule> rules = new CopyOnWriteArrayList<>();
    private final List<Consumer<Call>> observers = new CopyOnWriteArrayList<>();
    private final Set<Relay> relays = ConcurrentHashMap.newKeySet();

    /**
     * @param original names the server, its certificate authority inline, and a token
     * @param kubeconfig is written, and leads to the proxy
     */
    FaultProxy(Path original, Path kubeconfig) {
        this.kubeconfig = kubeconfig;
        try {
            origin = Origin.of(original);
            listener = new ServerSocket(0, BACKLOG, InetAddress.getByName("127.0.0.1"));
            Files.writeString(kubeconfig, origin.kubeconfigVia(url()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        spawn(this::accept);
    }

    public String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    public Path kubeconfig() {
        return kubeconfig;
    }

    /** Does that to every such call until the result is closed. Faults add up, in the order of their injection. */
    public Registration inject(Predicate<Call> which, Fault fault) {
        Rule rule = new Rule(which, fault);
        rules.add(rule);
        return () -> rules.remove(rule);
    }

    /** Does that to the next such call. For the faults that hit only new calls. */
    public Registration once(Predicate<Call> which, Fault fault) {
        AtomicBoolean spent = new AtomicBoolean();
        return inject(call -> which.test(call) && spent.compareAndSet(false, true), fault);
    }

    /** Tells of each call as it arrives, before any fault. */
    public Registration observe(Consumer<Call> observer) {
        observers.add(observer);
        return () -> observers.remove(observer);
    }

    /** Closes the connections on which such a call is under way. */
    public void cut(Predicate<Call> which) {
        relays.stream().filter(relay -> relay.call().filter(which).isPresent()).forEach(Relay::close);
    }

    /** Closes the connections that wait for a call, as servers do. */
    public void cutIdle() {
        relays.stream().filter(relay -> relay.call().isEmpty()).forEach(Relay::close);
    }

    /** The calls that are under way, watches included. */
    public List<Call> open() {
        return relays.stream().flatMap(relay -> relay.call().stream()).toList();
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            relays.forEach(Relay::close);
        }
    }

    void arrived(Call call) {
        observers.forEach(observer -> observer.accept(call));
    }

    /** The faults of one type that hit the call now. */
    <F extends Fault> List<F> faults(Call call, Class<F> type) {
        return rules.stream()
                .filter(rule -> type.isInstance(rule.fault) && rule.which.test(call))
                .map(rule -> type.cast(rule.fault))
                .toList();
    }

    static void spawn(Runnable task) {
        Thread thread = new Thread(task, "fault-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Relay relay = new Relay(this, origin, listener.accept());
                relays.add(relay);
                spawn(() -> {
                    try (relay) {
                        if (!listener.isClosed()) {
                            relay.run();
                        }
                    } finally {
                        relays.remove(relay);
                    }
                });
            } catch (IOException e) {
                // The proxy has been closed, or a client gave up while it was being accepted.
            }
        }
    }
}
