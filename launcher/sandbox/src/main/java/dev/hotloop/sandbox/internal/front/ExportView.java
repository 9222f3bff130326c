package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.control.Binding;
import dev.hotloop.sandbox.internal.front.control.Catalog;
import dev.hotloop.sandbox.internal.front.control.Claim;
import dev.hotloop.sandbox.internal.front.control.ClaimLabels;
import dev.hotloop.sandbox.internal.front.control.Export;
import dev.hotloop.sandbox.internal.front.control.Key;
import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.front.storage.View;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** What one export may see and do of one resource. Each question is answered by the bindings of that moment. */
final class ExportView implements View {
    private final Catalog catalog;
    private final Key export;
    private final GroupResource id;
    private final boolean exported;
    private final Optional<Claim> claim;

    ExportView(Catalog catalog, Export export, GroupResource id) {
        this.catalog = catalog;
        this.export = export.key();
        this.id = id;
        this.exported = export.schemas().containsKey(id);
        this.claim = export.claims().filter(asked -> asked.covers(id)).findFirst();
    }

    /** Refuses a resource that is neither exported nor claimed. */
    Resource resource() {
        return catalog.resource(id)
                .filter(found -> exported || claim.isPresent() || isBindings())
                .orElseThrow(Refusal::noSuchResource);
    }

    /** Until some workspace has bound a resource that is not built in, kcp does not know it. */
    boolean isBoundSomewhere() {
        if (exported) {
            return catalog.bindings().anyMatch(binding -> binding.isTo(export) && binding.serves(id));
        }
        return Builtin.find(id).isPresent()
                || catalog.bindings()
                        .anyMatch(binding -> claim.filter(binding::serves).isPresent());
    }

    /** Refuses a call in one logical cluster unless its binding allows it. */
    void require(String cluster, Call call) {
        Binding binding = bindingIn(cluster)
                .orElseThrow(() -> Refusal.forbidden(id + " is forbidden: access denied: the logical cluster " + cluster
                        + " does not bind " + export.name()));
        if (binding.serves(id) || (isBindings() && call.reads())) {
            return;
        }
        Claim asked = claim.filter(it -> it.allows(call.verb()))
                .filter(it -> binding.acceptance(it)
                        .filter(accepted -> accepted.allows(call.verb()))
                        .isPresent())
                .orElseThrow(() -> Refusal.forbidden(id + " is forbidden: the caller cannot " + call.verb()
                        + " it: access denied: no accepted claim of " + export.name() + " allows that"));
        if (!isServedIn(cluster, asked)) {
            throw Refusal.noSuchResource();
        }
    }

    @Override
    public boolean shows(JsonNode object) {
        String cluster = Meta.cluster(object);
        if (isBindings() && isOwnBinding(object)) {
            return true;
        }
        return bindingIn(cluster)
                .filter(binding -> binding.serves(id)
                        || claim.flatMap(binding::acceptance)
                                .filter(it -> isServedIn(cluster, it) && it.selects(object))
                                .isPresent())
                .isPresent();
    }

    @Override
    public boolean hasLeft(JsonNode object, boolean deleted) {
        String cluster = Meta.cluster(object);
        if (!catalog.wasEverBound(cluster, export) || (isBindings() && claim.isEmpty())) {
            return false;
        }
        // A deletion may be read after the binding that brought the object into view has gone as well.
        boolean trailing = bindingIn(cluster)
                .map(binding -> claim.flatMap(binding::acceptance).isPresent())
                .orElse(true);
        boolean unselected = bindingIn(cluster)
                .flatMap(binding -> claim.flatMap(binding::acceptance))
                .filter(accepted -> !accepted.selects(object))
                .isPresent();
        return (deleted && trailing) || unselected || ClaimLabels.isWithdrawn(object, export);
    }

    private boolean isOwnBinding(JsonNode object) {
        // A table's row or a request for metadata alone lacks the reference.
        Optional<Binding> binding = object.has("spec")
                ? Optional.of(new Binding(object))
                : catalog.binding(Meta.cluster(object), Meta.name(object));
        return binding.flatMap(catalog::exportKeyOf).filter(export::equals).isPresent();
    }

    private boolean isServedIn(String cluster, Claim asked) {
        return Builtin.find(id).isPresent() || catalog.bindingsIn(cluster).anyMatch(binding -> binding.serves(asked));
    }

    private Optional<Binding> bindingIn(String cluster) {
        return catalog.bindingsIn(cluster)
                .filter(binding -> binding.isTo(export))
                .findFirst();
    }

    private boolean isBindings() {
        return id.equals(Builtin.BINDINGS.id());
    }
}
