package dev.hotloop.compose.internal.roots;

import dev.hotloop.compose.internal.children.Documents;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.ComponentOverride;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.RootResource;
import dev.hotloop.contracts.kinds.Vault;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a root should consist of. It is worked out in full before anything is written. */
sealed interface Plan {
    /** The kinds that are watched beside the components. A support object of any other kind would go unrepaired. */
    List<Kind<Untyped>> SUPPORT_KINDS = Stream.of(
                    Vault.class, MarketIdentity.class, OpenBaoServer.class, HostProcess.class)
            .map(type -> Kind.of(type).untyped())
            .toList();

    /** There is nothing to go by, because the spec is invalid or the recipe failed. */
    record Invalid(String problem) implements Plan {}

    record BadOverride(String reason, String problem) implements Plan {}

    /**
     * A plan that can be applied.
     *
     * @param identity empty if the recipe gives the root no MarketIdentity
     * @param components with the overrides applied
     * @param overrides by component key, sorted
     * @param ignoredFields the paths of the fields that the root sets to no effect, sorted
     */
    record Valid(
            List<Untyped> support,
            Optional<MarketIdentity.Status> identity,
            List<Desired> components,
            Map<String, ComponentOverride> overrides,
            List<String> ignoredFields)
            implements Plan {

        Set<String> keys() {
            return components.stream().map(Desired::key).collect(Collectors.toSet());
        }

        List<Untyped> componentObjects() {
            return components.stream().map(Documents::of).toList();
        }

        Stream<Untyped> objects() {
            return Stream.concat(support.stream(), componentObjects().stream());
        }
    }

    /**
     * Asks the recipe.
     *
     * @param contexts makes the recipe's context from the name of the root's identity, if it has one
     * @throws IllegalStateException if the recipe breaks its contract
     */
    static <R extends RootResource> Plan of(
            Recipe<R> recipe, R root, Function<Optional<String>, Recipe.Context> contexts) {
        Optional<String> problem = recipe.problem(root);
        if (problem.isPresent()) {
            return new Invalid(problem.get());
        }
        List<Untyped> support =
                recipe.support(root).stream().map(Plan::supportObject).toList();
        Optional<String> identity = identityIn(support);
        Recipe.Context context = contexts.apply(identity);
        List<Desired> components = distinct(recipe.components(root, context));
        try {
            Map<String, ComponentOverride> overrides =
                    Overrides.resolve(root.specOrEmpty().components(), components);
            List<Desired> overridden = components.stream()
                    .map(each -> Overrides.apply(each, overrides.getOrDefault(each.key(), ComponentOverride.EMPTY)))
                    .toList();
            List<String> ignored = Stream.concat(
                            recipe.ignoredFields(root).stream(),
                            Overrides.ignoredFields(root.specOrEmpty().components()))
                    .sorted()
                    .toList();
            return new Valid(support, identity.map(name -> context.identity()), overridden, overrides, ignored);
        } catch (Overrides.Fault fault) {
            return new BadOverride(fault.reason(), String.valueOf(fault.getMessage()));
        }
    }

    /** The name of the root's MarketIdentity. */
    static Optional<String> identityIn(List<Untyped> support) {
        return support.stream()
                .filter(object ->
                        object.kind().equals(Kind.of(MarketIdentity.class).untyped()))
                .map(Untyped::name)
                .findFirst();
    }

    private static Untyped supportObject(Resource object) {
        Untyped untyped = Untyped.of(object);
        if (!SUPPORT_KINDS.contains(untyped.kind())) {
            throw new IllegalStateException(
                    untyped.kind() + " cannot be a support object. Use one of " + SUPPORT_KINDS + ".");
        }
        return untyped;
    }

    /** Two entries for one child would overwrite each other for ever. */
    private static List<Desired> distinct(List<Desired> components) {
        Set<String> seen = new HashSet<>();
        for (Desired component : components) {
            if (!seen.add(component.key())) {
                throw new IllegalStateException(
                        component.key() + " is listed twice. Give each component its own name.");
            }
        }
        return components;
    }
}
