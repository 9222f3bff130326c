package dev.hotloop.simulator.internal.market;

import dev.hotloop.contracts.guest.EventPublisher;
import dev.hotloop.contracts.kinds.ComponentResource;
import dev.hotloop.contracts.market.Subscriber;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Queue;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Target;
import dev.hotloop.simulator.internal.Simulated;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;

/** Keeps a party on the market for each Bidder, or each Requester, that is not suspended. */
final class Parties<T extends ComponentResource> implements Controller<T> {
    private final Class<T> kind;
    private final BiFunction<Target, T, Party> factory;
    private final Market market;
    private final BundleContext context;
    private final Queue queue = new Queue();
    private final Map<Request, Running> running = new ConcurrentHashMap<>();

    Parties(Class<T> kind, BiFunction<Target, T, Party> factory, Market market, BundleContext context) {
        this.kind = kind;
        this.factory = factory;
        this.market = market;
        this.context = context;
    }

    @Override
    public Definition<T> define() {
        return Simulated.controller(kind.getSimpleName().toLowerCase(Locale.ROOT), kind)
                .events(queue)
                .gone((request, last, client) -> stop(request))
                .onHandOver(this::handOver);
    }

    /** Like a real component, a party restarts when its spec changes. */
    @Override
    public Result reconcile(Request request, T component, Client client) {
        Running now = running.get(request);
        if (now != null && now.generation() == component.metadata().generation()) {
            return Result.done();
        }
        stop(request);
        if (!component.specOrEmpty().suspend()) {
            Party party =
                    factory.apply(new Target(request.workspace(), kind.getSimpleName(), request.name()), component);
            String[] services = Stream.of(Subscriber.class, EventPublisher.class)
                    .filter(service -> service.isInstance(party))
                    .map(Class::getName)
                    .toArray(String[]::new);
            market.join(party);
            running.put(
                    request,
                    new Running(
                            component.metadata().generation(), party, context.registerService(services, party, null)));
        }
        return Result.done();
    }

    private void handOver(Predicate<String> workspaces) {
        for (Request request : List.copyOf(running.keySet())) {
            if (workspaces.test(request.workspace())) {
                stop(request);
                queue.add(request);
            }
        }
    }

    private void stop(Request request) {
        Running stopped = running.remove(request);
        if (stopped != null) {
            market.leave(stopped.party());
            stopped.service().unregister();
        }
    }

    private record Running(long generation, Party party, ServiceRegistration<?> service) {}
}
