package dev.hotloop.suite.faults;

import dev.hotloop.runtime.Kind;
import dev.hotloop.testkit.Workspace;
import java.util.List;

/** Takes objects of the real controllers from their creation to their deletion, as often as it is asked to. */
interface LifeCycle {
    List<Workspace> workspaces();

    /** The kinds that the steps and the controllers write. */
    List<Kind<?>> kinds();

    /** Each returns when its change has been dealt with. The last leaves things as they were before the first. */
    List<Runnable> steps();

    /** Blanks what is random in a line of a snapshot, or drops the line. */
    default String mask(String line) {
        return line;
    }

    /** Whether objects of the kind are no fault after the last step. */
    default boolean mayRemain(Kind<?> kind) {
        return false;
    }

    /** The objects that exist now, of the kinds that must be gone after the last step. */
    default List<String> leftovers() {
        return workspaces().stream()
                .flatMap(workspace -> kinds().stream()
                        .filter(kind -> !mayRemain(kind))
                        .flatMap(kind -> workspace.list(kind.untyped()).stream()
                                .map(object -> "left: " + kind.name() + " " + object.name() + " in " + workspace)))
                .toList();
    }
}
