package dev.hotloop.compose.internal.roots;

import dev.hotloop.compose.internal.children.ClientComposer;
import dev.hotloop.compose.internal.children.Documents;
import dev.hotloop.compose.internal.children.Ownership;
import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.ComponentView;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.Names;
import dev.hotloop.contracts.kinds.RootResource;
import dev.hotloop.contracts.kinds.RootStatus;
import dev.hotloop.contracts.kinds.RootStatus.Phase;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** One reconcile of one root. All its reads come from the cache. */
final class RootPass<R extends RootResource> {
    private static final Logger LOG = LoggerFactory.getLogger(RootPass.class);
    private static final Duration RETRY = Duration.ofMillis(250);
    private static final String SUSPEND = "suspendParticipation";

    private final Recipe<R> recipe;
    private final ComposeState shared;
    private final Routes routes;
    private final Runnable wake;
    private final Request request;
    private final R object;
    private final Client client;
    private final Root root;
    private final Ownership ownership;
    private final ClientComposer composer;
    private final StateDirs stateDirs;
    private final Map<String, List<String>> reverted = new TreeMap<>();
    private Plan plan = new Plan.Invalid("The recipe failed.");
    /** Whether the status has a warning from an earlier run that could not be checked yet. */
    private boolean warningUnchecked;

    /** @param wake queues this root */
    RootPass(
            Recipe<R> recipe,
            ComposeState shared,
            Routes routes,
            Runnable wake,
            Request request,
            R object,
            Client client) {
        this.recipe = recipe;
        this.shared = shared;
        this.routes = routes;
        this.wake = wake;
        this.request = request;
        this.object = object;
        this.client = client;
        this.root = Root.of(request, object);
        this.ownership = new Ownership(root, true);
        this.composer = shared.composer(client, Runnable::run);
        this.stateDirs = new StateDirs(
                root, object.statusOrEmpty(), client, shared.settings().stateRoot());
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
            return claimNames((Plan.Valid) plan);
        });
    }

    Result tearDown() {
        if (object.metadata().finalizers().contains("orphan")) {
            // Deleted with --cascade=orphan: whoever did that wants the children kept.
            return Result.done();
        }
        routes.listen(request, Routes.WORKLOADS);
        try {
            plan = Plan.of(recipe, object, this::context);
        } catch (RuntimeException e) {
            // The plan only fills in the status here, and a broken recipe must not keep a root from going.
            LOG.debug("The recipe of {} failed during its teardown", root, e);
        }
        return reportingFailure(Phase.DELETING, () -> {
            if (composer.orphaned(root, Plan.SUPPORT_KINDS)) {
                // The same, seen after the garbage collector has finished and has taken its finalizer off.
                return Result.done();
            }
            Optional<String> awaited = Teardown.advance(composer, root, recipe.workloads());
            awaited.ifPresent(message -> write(report -> report.in(Phase.DELETING, message)));
            return awaited.map(Result::waiting).orElse(Result.done());
        });
    }

    /** Two new roots that want the same names could get half each and block each other, so they create one at a time. */
    private Result claimNames(Plan.Valid valid) {
        if (root.suspend() || valid.objects().allMatch(each -> existing(each).isPresent())) {
            return apply(valid);
        }
        if (!shared.creating().add(root.cluster())) {
            return Result.waiting("Another root in this workspace is creating its children.", RETRY);
        }
        try {
            return apply(valid);
        } finally {
            shared.creating().remove(root.cluster());
        }
    }

    private Result apply(Plan.Valid valid) {
        Optional<Untyped> taken =
                valid.objects().flatMap(each -> foreign(each).stream()).findFirst();
        if (taken.isPresent()) {
            return refuse(taken.get());
        }
        // Also when the identity has failed, since a change to its spec is what can mend it.
        valid.support().forEach(this::apply);
        Optional<String> failure = valid.identity().flatMap(SignIn::failure);
        if (failure.isPresent()) {
            return failed(failure.get());
        }
        for (Untyped component : valid.componentObjects()) {
            // Each component that is made without the DID must be changed, and so restarted, in the next pass.
            if (existing(component).isEmpty()
                    && gotItsDid(valid)
                    && Plan.of(recipe, object, this::context) instanceof Plan.Valid withDid) {
                plan = withDid;
                return apply(withDid);
            }
            apply(component);
        }
        int unwanted = root.suspend() ? 0 : composer.deleteComponentsExcept(root, "", valid.keys());
        write(StatusBuilder::applied);
        adopt();
        return unwanted > 0
                ? Result.waiting("Pruning: " + unwanted + " left.")
                : settled(shared.settings().resync());
    }

    /** Whether the identity has reported a DID since that plan was made without one. */
    private boolean gotItsDid(Plan.Valid valid) {
        return valid.identity().filter(planned -> !SignIn.hasDid(planned)).isPresent()
                && SignIn.hasDid(identity(Plan.identityIn(valid.support())));
    }

    /** Waits for an event on the object that has one of the root's names. */
    private Result refuse(Untyped holder) {
        routes.listen(request, Names.componentKey(holder.kind().name(), holder.name()));
        if (foreign(holder).isEmpty()) {
            return Result.waiting("A name has just come free.", RETRY);
        }
        String refusal = ownership.refusal(holder);
        applySuspension();
        write(report -> report.in(Phase.PROVISIONING, refusal));
        Duration resync = shared.settings().resync();
        return resync.isZero() ? Result.waiting(refusal) : Result.waiting(refusal, resync);
    }

    /**
     * For a pass that does not apply the components: a Bidder or Requester must be able to leave the market whatever else
     * is wrong. It changes that one field. Only a valid plan puts them back on the market.
     */
    private void applySuspension() {
        for (ComponentType type : List.of(ComponentType.BIDDER, ComponentType.REQUESTER)) {
            for (Untyped live : client.list(type.kind(), Map.of(Labels.ROOT, root.owner()))) {
                boolean suspended = live.spec().path(SUSPEND).booleanValue(false);
                if (ownership.owns(live) && suspension(type, live.name()).orElse(suspended) != suspended) {
                    ObjectNode spec = live.spec() instanceof ObjectNode found ? found.deepCopy() : Json.object();
                    if (suspended) {
                        spec.remove(SUSPEND);
                    } else {
                        spec.put(SUSPEND, true);
                    }
                    composer.applyIfPresent(root, Documents.of(new Desired(type, live.name(), spec)));
                }
            }
        }
    }

    /** Whether the component should be off the market, if that is known. */
    private Optional<Boolean> suspension(ComponentType type, String name) {
        if (!(plan instanceof Plan.Valid valid)) {
            return root.suspend() ? Optional.of(true) : Optional.empty();
        }
        return valid.components().stream()
                .filter(desired -> desired.type() == type && desired.name().equals(name))
                .map(desired -> Readiness.asks(desired, SUSPEND))
                .findFirst();
    }

    private void apply(Untyped child) {
        List<String> fields = root.suspend() ? composer.applyIfPresent(root, child) : composer.apply(root, "", child);
        if (!fields.isEmpty()) {
            reverted.put(Names.componentKey(child.kind().name(), child.name()), fields);
        }
    }

    /** The object that has the wanted one's name and is not the root's. */
    private Optional<Untyped> foreign(Untyped wanted) {
        return existing(wanted).filter(found -> !ownership.mayApply(found));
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
        applySuspension();
        write(report -> report.in(Phase.FAILED, problem));
        return settled(Duration.ZERO);
    }

    private Result settled(Duration resync) {
        return Result.refreshAfter(warningUnchecked ? StateDirUsers.FILL_TIME : resync);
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
                attempt(() -> write(report -> report.in(phase, message)), failure);
                if (!root.deleting()) {
                    attempt(this::applySuspension, failure);
                }
            }
            throw failure;
        }
    }

    private static void attempt(Runnable step, RuntimeException earlier) {
        try {
            step.run();
        } catch (ApiException failure) {
            earlier.addSuppressed(failure);
        }
    }

    private void write(Function<StatusBuilder, RootStatus> status) {
        Instant now = shared.clock().instant();
        List<ComponentView> children = composer.components(root, "");
        SortedMap<String, String> inUse = stateDirs.inUse(children);
        StateDirUsers.Answer users =
                shared.stateDirUsers().use(root.kind(), request, Set.copyOf(inUse.values()), wake, now);
        Optional<Condition> warning = stateDirs.condition(inUse, users);
        warningUnchecked = !users.certain() && warning.filter(Condition::isTrue).isPresent();
        client.applyStatus(object, status.apply(new StatusBuilder(object, plan, children, reverted, warning, now)));
    }

    private Recipe.Context context(Optional<String> identityName) {
        return new RecipeContext(root.workspace(), stateDirs::of, identity(identityName));
    }

    private MarketIdentity.Status identity(Optional<String> identityName) {
        return identityName
                .flatMap(name -> client.get(MarketIdentity.class, name))
                .filter(found -> ownership.mayApply(Untyped.of(found)))
                .map(MarketIdentity::statusOrEmpty)
                .orElse(MarketIdentity.Status.EMPTY);
    }
}
