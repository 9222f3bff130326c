package dev.hotloop.cluster.internal.pass;

import dev.hotloop.runtime.Resource;
import java.util.function.UnaryOperator;

/** One change that a decision asks for. One on an object that was read reaches that very object or nothing. */
sealed interface Write {
    Resource object();

    record Create(Resource object) implements Write {}

    /** @param change applied to the object's latest state, which may be newer than {@code object} */
    record Edit<T extends Resource>(T object, UnaryOperator<T> change) implements Write {}

    record EditStatus<T extends Resource>(T object, UnaryOperator<T> change) implements Write {}

    record Delete(Resource object) implements Write {}
}
