package dev.hotloop.simulator.internal.compose;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.Vault;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.simulator.internal.Simulated;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Runs one controller for each kind, named {@code simulator-ready-<kind>}, that writes what {@link Statuses} says. */
@Component
public final class Readiness {
    private final List<Registration> registrations = new ArrayList<>();

    @Activate
    public Readiness(@Reference Manager manager) {
        for (ComponentType type : ComponentType.values()) {
            register(manager, type.kind(), (request, object) -> Statuses.component(type, request, object));
        }
        register(manager, Kind.of(MarketIdentity.class).untyped(), Statuses::identity);
        register(manager, Kind.of(Vault.class).untyped(), Statuses::vault);
    }

    @Deactivate
    void close() {
        registrations.forEach(Registration::close);
    }

    private void register(Manager manager, Kind<Untyped> kind, BiFunction<Request, Untyped, Object> status) {
        // Every change, so that the annotations take effect.
        Definition<Untyped> definition = Simulated.controller(
                        "ready-" + kind.name().toLowerCase(Locale.ROOT), kind)
                .onEveryChange()
                .only(Statuses::answered);
        registrations.add(manager.register(Controller.of(definition, (request, object, client) -> {
            client.applyStatus(object, status.apply(request, object));
            return Result.done();
        })));
    }
}
