package dev.hotloop.runtime.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The totals of a plan. Its changes and failures can be many, so they go to a {@link Listener} as they are found. No
 * text in them has the value of a Secret that the same reconcile read or wrote.
 *
 * @param objects how many the version was given
 * @param workspaces how many those objects are in
 * @param leftOut for how many objects something is not reported, because the running version does the same
 * @param notes what else the reader must know, such as workspaces that could not be planned
 */
public record Plan(int objects, int workspaces, int leftOut, List<String> notes) {

    /**
     * One field that would change. The values are JSON, shortened if they are long.
     *
     * @param before null if the field is added
     * @param after null if it is removed
     */
    public record Field(
            String path, @Nullable String before, @Nullable String after) {}

    /**
     * What would happen to one object.
     *
     * @param verb {@code create}, {@code update} or {@code delete}
     * @param on the name of the other cluster that the object is on, or empty
     * @param namespace empty for a cluster-scoped object
     */
    public record Change(
            String verb,
            String kind,
            String workspace,
            String on,
            String namespace,
            String name,
            String controller,
            List<Field> fields) {}

    /**
     * An object whose reconcile would fail or does not settle.
     *
     * @param fields what a second reconcile still writes, if that is the failure
     */
    public record Failure(
            String kind,
            String workspace,
            String namespace,
            String name,
            String controller,
            String message,
            List<Field> fields) {}

    /** Hears a plan as it runs. Calls come one at a time, on any thread, and end when the plan returns. */
    @ConsumerType
    public interface Listener {
        void changed(Change change);

        void failed(Failure failure);

        /**
         * Called several times a second.
         *
         * @param total 0 while the objects are still being listed
         * @return false to end the plan
         */
        boolean progress(int done, int total);
    }
}
