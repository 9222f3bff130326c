package dev.hotloop.runtime.spi;

import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.spi.ControllerSpec.Watch;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** What a definition says about one of the kinds that it watches. It holds for that kind in any export and version. */
public sealed interface Reading {
    Kind<?> kind();

    default boolean concerns(Kind<?> other) {
        return kind().group().equals(other.group()) && kind().plural().equals(other.plural());
    }

    record Selects(Kind<?> kind, Selector selector) implements Reading {
        /** Whether it selects children by label, while the same watch serves {@code references}. */
        private boolean hidesReferences(List<Watch<?>> watches) {
            List<Watch<?>> narrowed =
                    watches.stream().filter(watch -> concerns(watch.kind())).toList();
            return selector.terms().stream()
                            .anyMatch(term -> term.subject() == Selector.Subject.LABEL && !term.negated())
                    && narrowed.stream().anyMatch(Watch::ownerOnly)
                    && narrowed.stream().anyMatch(watch -> watch.mapper() instanceof References);
        }
    }

    record MetadataOnly(Kind<?> kind) implements Reading {}

    record WakesWhen<S>(Kind<S> kind, BiPredicate<S, S> test) implements Reading {}

    static Selector selectorOf(List<Reading> all, Kind<?> kind) {
        return all.stream()
                .map(each -> each instanceof Selects selects && each.concerns(kind) ? selects.selector : Selector.ALL)
                .reduce(Selector.ALL, Selector::and);
    }

    static boolean isMetadataOnly(List<Reading> all, Kind<?> kind) {
        return all.stream().anyMatch(each -> each instanceof MetadataOnly && each.concerns(kind));
    }

    /**
     * @throws IllegalArgumentException if one would have no effect, would hand out part of an object as the whole, or would
     *     hide the objects that tenants name
     */
    static void check(String controller, List<Reading> all, Kind<?> own, List<Watch<?>> watches) {
        List<Kind<?>> watched = watches.stream().<Kind<?>>map(Watch::kind).toList();
        for (Reading each : all) {
            String start = "Controller " + controller + " ";
            if (each instanceof MetadataOnly && each.concerns(own)) {
                throw new IllegalArgumentException(
                        start + "reconciles " + own + ", so it needs whole objects. Remove that metadataOnly.");
            }
            if (watched.stream().noneMatch(each::concerns) && !(each instanceof Selects && each.concerns(own))) {
                throw new IllegalArgumentException(start + "has no watch of " + each.kind() + " to narrow. "
                        + (each.concerns(own)
                                ? "For its own kind, use onChange."
                                : "Add owns, references or watches."));
            }
            if (each instanceof Selects selects && selects.hidesReferences(watches)) {
                throw new IllegalArgumentException(start + "both owns and references " + each.kind()
                        + ", so one that a tenant names would wake nothing unless it had the labels " + selects.selector
                        + ". Replace that selects with metadataOnly.");
            }
            Stream<Kind<?>> tested =
                    all.stream().filter(WakesWhen.class::isInstance).map(Reading::kind);
            if (each instanceof MetadataOnly
                    && Stream.concat(watched.stream(), tested)
                            .anyMatch(kind -> each.concerns(kind) && kind.type() != Untyped.class)) {
                throw new IllegalArgumentException(start + "has only the metadata of " + each.kind()
                        + ", which cannot fill a typed object. Give watches and wakesWhen Kind.of(...).untyped().");
            }
        }
    }
}
