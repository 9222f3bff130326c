package dev.hotloop.contracts.market;

import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import org.osgi.annotation.versioning.ConsumerType;

/** Hears of the objects of one kind. */
@ConsumerType
@FunctionalInterface
public interface Observer<T extends Resource> {
    /**
     * Gets each object's latest state at least once; states can be skipped or repeated. Calls for one name follow one
     * another, even across a swap, and an object is reported gone before its successor is reported. Calls for different
     * names overlap. It may block until the setting {@code callSeconds} interrupts it; that delays only this subscriber's
     * calls in this workspace.
     *
     * @return {@link Result#done}, or a time after which to be called again. Ignored for an object that is gone.
     * @throws Exception to be called again with back-off, for an object that is gone too. No other subscriber notices.
     */
    Result changed(Change<T> change) throws Exception;
}
