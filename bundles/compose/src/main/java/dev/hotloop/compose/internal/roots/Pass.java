package dev.hotloop.compose.internal.roots;

import dev.hotloop.compose.internal.children.ClientComposer;
import dev.hotloop.compose.internal.children.Ownership;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.Names;
import dev.hotloop.contracts.kinds.RootResource;
import dev.hotloop.contracts.kinds.RootStatus;
import dev.hotloop.contracts.kinds.RootStatus.Phase;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One reconcile of one root. All its reads come from the cache. */
final class Pass<R extends RootResource> {
    private static final Logger LOG = LoggerFactory.getLogger(Pass.class);
    private static final Duration TURN = Duration.ofMillis(250);

    private final Recipe<R> recipe;
    private final Shared shared;
    private final Routes routes;
    private final Request request;
    private final R object;
    private final Client client;
    private final Root root;
    private final Ownership ownership;
    private final ClientComposer composer;
    private final Map<String, List<String>> reverted = new TreeMap<>();
    private Plan plan = new Plan.Invalid("The recipe failed.");

    Pass(Recipe<R> recipe, Shared shared, Routes routes, Request request, R object, Client client) {
        this.recipe = recipe;
        this.shared = shared;
        this.routes = routes;
        this.request = request;
        this.object = object;
        this.client = client;
        this.root = Root.of(request, object);
        this.ownership = new Ownership(root, true);
        this.composer = shared.composer(client, Runnable::run);
    }

    Result converge() {
        routes.stopListening(request);
        return reportingFailure(Phase.PROVISIONING, () -> {
            plan = Plan.of(recipe, object, this::context);
            if (plan instanceof Plan.Invalid invalid) {
                return failed(invalid.problem());
            }
            if (plan instanceof Plan.BadOverride bad) {
                return failed(bad.problem());
            }
            return takeTurn((Plan.Valid) plan);
        });
    }

    Result tearDown() {
        if (object.metadata().finalizers().contains("orphan")) {
            // Deleted with --cascade=orphan: whoever did that wants the children kept.
            return Result.done();
        }
        routes.listen(request);
        try {
            plan = Plan.of(recipe, object, this::context);
        } catch (RuntimeException e) {
            // The plan only fills in the status here, and a broken recipe must not keep a root from going.
            LOG.debug("The recipe of {} failed during its teardown", root, e);
        }
        return reportingFailure(Phase.DELETING, () -> {
            Optional<String> awaited = Teardown.advance(composer, root, recipe.workloads());
            awaited.ifPresent(message -> write(report -> report.in(Phase.DELETING, message)));
            return awaited.map(Result::waiting).orElse(Result.done());
        });
    }

    /** Two new roots that want the same names could get half each, and both be stuck. So they create in turn. */
    private Result takeTurn(Plan.Valid valid) {
        List<Untyped> wanted = Stream.concat(valid.support().stream(), valid.componentObjects().stream())
                .toList();
        if (root.suspend() || wanted.stream().allMatch(each -> existing(each).isPresent())) {
            return apply(valid, wanted);
        }
        if (!shared.creating().add(root.cluster())) {
            return Result.waiting("Another root in this workspace is creating its children.", TURN);
        }
        try {
            return apply(valid, wanted);
        } finally {
            shared.creating().remove(root.cluster());
        }
    }

    private Result apply(Plan.Valid valid, List<Untyped> wanted) {
        if (refusal(wanted).isPresent()) {
            // Look again once listening, in case the name has just come free.
            routes.listen(request);
            Optional<String> refusal = refusal(wanted);
            if (refusal.isPresent()) {
                write(report -> report.in(Phase.PROVISIONING, refusal.get()));
                return Result.waiting(refusal.get());
            }
        }
        // Also when the identity has failed, since a change to its spec is what can mend it.
        valid.support().forEach(this::apply);
        if (MarketIdentity.Phase.FAILED.equals(valid.identity().phase())) {
            return failed("The MarketIdentity has failed: "
                    + Objects.requireNonNullElse(valid.identity().message(), "it gives no reason."));
        }
        valid.componentObjects().forEach(this::apply);
        int unwanted = root.suspend() ? 0 : composer.deleteComponentsExcept(root, "", valid.keys());
        write(Report::applied);
        adopt();
        return unwanted > 0
                ? Result.waiting("Pruning: " + unwanted + " left.")
                : Result.refreshAfter(shared.settings().resync());
    }

    private void apply(Untyped child) {
        List<String> fields = root.suspend() ? composer.applyIfPresent(root, child) : composer.apply(root, "", child);
        if (!fields.isEmpty()) {
            reverted.put(Names.componentKey(child.kind().name(), child.name()), fields);
        }
    }

    private Optional<String> refusal(List<Untyped> wanted) {
        return wanted.stream()
                .flatMap(each -> existing(each).stream())
                .filter(each -> !ownership.mayApply(each))
                .map(ownership::refusal)
                .findFirst();
    }

    private Optional<Untyped> existing(Untyped wanted) {
        return client.get(wanted.kind(), wanted.name());
    }

    /** Gives an owner to what others made for this root, so that it is collected with the root. */
    private void adopt() {
        for (Kind<Untyped> kind : Ownership.ADOPTABLE) {
            try {
                for (Untyped found : client.list(kind, Map.of(Labels.ROOT, root.owner()))) {
                    if (ownership.stray(found.metadata()) && !found.metadata().deleting()) {
                        client.as(root.manager() + "/adopt")
                                .apply(Untyped.of(
                                        kind, found.metadata().identity().withOwner(root.reference())));
                    }
                }
            } catch (ApiException e) {
                LOG.warn("{} will try again to adopt a {}. {}", root, kind.name(), e.getMessage());
            }
        }
    }

    private Result failed(String problem) {
        write(report -> report.in(Phase.FAILED, problem));
        return Result.done();
    }

    /** Puts an error where the root's author sees it, and then lets the runtime retry. */
    private Result reportingFailure(String phase, Supplier<Result> work) {
        try {
            return work.get();
        } catch (RuntimeException failure) {
            if (!(failure instanceof ApiException.Fenced)
                    && !Thread.currentThread().isInterrupted()) {
                String message = failure instanceof ApiException
                        ? String.valueOf(failure.getMessage())
                        : "The recipe for " + root.kind() + " failed: " + failure;
                try {
                    write(report -> report.in(phase, message));
                } catch (ApiException unwritten) {
                    failure.addSuppressed(unwritten);
                }
            }
            throw failure;
        }
    }

    private void write(Function<Report, RootStatus> status) {
        Report report = new Report(
                object,
                plan,
                composer.components(root, ""),
                reverted,
                shared.clock().instant());
        client.applyStatus(object, status.apply(report));
    }

    private Recipe.Context context(Optional<String> identityName) {
        MarketIdentity.Status identity = identityName
                .flatMap(name -> client.get(MarketIdentity.class, name))
                .filter(found -> ownership.mayApply(Untyped.of(found)))
                .map(MarketIdentity::statusOrEmpty)
                .orElse(MarketIdentity.Status.EMPTY);
        return new Surroundings(root.workspace(), shared.settings().stateRoot(), identity);
    }
}
