package dev.hotloop.compose.internal.roots;

import dev.hotloop.compose.internal.children.Workloads;
import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.Composer;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.Names;
import dev.hotloop.contracts.kinds.RootResource;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Queue;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The controller for the roots of one recipe. */
public final class RootController<R extends RootResource> implements Controller<R> {
    private final Recipe<R> recipe;
    private final Kind<R> kind;
    private final ComposeState shared;
    private final Routes routes;
    private final Queue wakeUps = new Queue();

    public RootController(Recipe<R> recipe, ComposeState shared) {
        this.recipe = recipe;
        this.kind = Kind.of(recipe.kind());
        this.shared = shared;
        this.routes = new Routes(kind.name());
    }

    /**
     * The name of the recipe's controller.
     *
     * @throws IllegalArgumentException if its class is not a kind that can be a root
     */
    public static String nameFor(Recipe<?> recipe) {
        Kind<?> kind = Kind.of(recipe.kind());
        if (kind.namespaced()) {
            throw new IllegalArgumentException(
                    kind + " is namespaced, so it cannot own components. Make the kind cluster-scoped.");
        }
        return kind.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Definition<R> define() {
        Definition<R> definition = Definition.of(nameFor(recipe), kind)
                .fieldManager(FieldManagers.of(kind.name()))
                .finalizer(
                        Finalizers.ROOT,
                        (request, root, client) -> pass(request, root, client).tearDown())
                .events(wakeUps)
                .plannable()
                .gone((request, last, client) -> {
                    routes.stopListening(request);
                    shared.stateDirUsers().forget(kind.name(), request);
                })
                .offers(Composer.class, (target, client) -> shared.composer(client, RootController::inBackground));
        if (shared.settings().workers() > 0) {
            definition = definition.workers(shared.settings().workers());
        }
        List<Kind<Untyped>> children = new ArrayList<>(Plan.SUPPORT_KINDS);
        for (ComponentType type : ComponentType.values()) {
            children.add(type.kind());
        }
        for (Kind<Untyped> child : children) {
            definition = definition.watches(
                    child,
                    (source, object) -> routes.forChild(
                            source, Names.componentKey(child.name(), source.name()), object.metadata()));
        }
        for (Kind<Untyped> workload : Workloads.withOwnerKinds(recipe.workloads())) {
            definition = definition.watches(workload, (source, object) -> routes.listeners(source, Routes.WORKLOADS));
        }
        return definition;
    }

    @Override
    public Result reconcile(Request request, R root, Client client) {
        return pass(request, root, client).converge();
    }

    private RootPass<R> pass(Request request, R root, Client client) {
        return new RootPass<>(recipe, shared, routes, () -> wakeUps.add(request), request, root, client);
    }

    /** The caller waits for these threads, so unlike a pool's, none can outlive this version of the bundle. */
    private static void inBackground(Runnable list) {
        Thread thread = new Thread(list, "compose-list");
        thread.setDaemon(true);
        thread.start();
    }
}
