package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Selector.Subject;
import dev.hotloop.runtime.Selector.Term;
import java.util.List;
import java.util.function.Predicate;

/**
 * How much of a kind a store holds. Watches with equal views share a store.
 *
 * @param finalizer an object that has it is held even outside the selector, or its deletion would never be seen and
 *     never end. No server can select by that, so all objects are then received. Empty for none.
 */
public record View(Selector selector, boolean metadataOnly, String finalizer) {
    public static final View WHOLE = of(Selector.ALL);

    public View {
        finalizer = selector.terms().isEmpty() ? "" : finalizer;
    }

    public static View of(Selector selector) {
        return new View(selector, false, "");
    }

    /** Whether an object that the store lacks may exist. */
    public boolean selective() {
        return !selector.terms().isEmpty();
    }

    /** Whether the store has all that the query selects, and can tell which those are. */
    public boolean answers(Selector query) {
        return query.terms().containsAll(selector.terms())
                && query.terms().stream()
                        .allMatch(term -> Stored.isAboutMetadata(term)
                                || (finalizer.isEmpty() && selector.terms().contains(term)));
    }

    /**
     * The URL with what the server can select by. The rest is left to {@link #holdsReceived}.
     *
     * @param wildcard whether it spans kcp's workspaces, where selecting one name or namespace finds nothing
     */
    public String narrow(String url, boolean wildcard) {
        Selector sent = part(
                selector,
                term -> finalizer.isEmpty()
                        && !(wildcard
                                && term.subject() == Subject.FIELD
                                && !term.negated()
                                && Stored.isAboutMetadata(term)));
        return with(with(url, "labelSelector=", sent.labelQuery()), "fieldSelector=", sent.fieldQuery());
    }

    /** For an object that came from a URL of {@link #narrow}, so that the server has checked its other fields. */
    public boolean holdsReceived(Stored object) {
        return finalizer.isEmpty() ? object.mayMatchMetadata(selector) : holds(object);
    }

    /** For a whole object that the server did not select. */
    boolean holds(Stored object) {
        return object.mayMatch(selector) || (!finalizer.isEmpty() && object.hasFinalizer(finalizer));
    }

    /** What is kept of the object. */
    Stored cut(Stored object) {
        return metadataOnly ? object.metadataOnly() : object;
    }

    /** Such as " (app=db; metadata)", to follow a kind's name. Empty for the whole kind. */
    public String suffix() {
        List<String> parts = List.of(
                        selector.toString(),
                        finalizer.isEmpty() ? "" : "or with " + finalizer,
                        metadataOnly ? "metadata" : "")
                .stream()
                .filter(part -> !part.isEmpty())
                .toList();
        return parts.isEmpty() ? "" : " (" + String.join("; ", parts) + ")";
    }

    private static Selector part(Selector selector, Predicate<Term> kept) {
        return new Selector(selector.terms().stream().filter(kept).toList());
    }

    private static String with(String url, String parameter, String value) {
        return value.isEmpty() ? url : Listing.with(url, parameter + Listing.escape(value));
    }
}
