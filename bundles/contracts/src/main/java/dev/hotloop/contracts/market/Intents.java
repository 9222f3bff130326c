package dev.hotloop.contracts.market;

import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Resource;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What both market roles can do. A handle is opened for one Bidder or Requester, its <em>owner</em>, and reaches only
 * that object's workspace. Thread-safe. Calls block, wait out a swap, and fail with an {@link ApiException}; after
 * {@link ApiException.Unavailable} try again, or let an {@link Observer} throw it.
 *
 * <p><b>A create</b> takes the trimmed name, labels, annotations, owners and spec, and drops the rest. An object with no
 * owners gets the handle's. If the name is taken it fails with {@link ApiException.Exists}.
 *
 * <p><b>Any other write</b> takes the object as it was delivered, read or returned, and uses only its name and UID. If
 * that very object is gone it fails with {@link ApiException.NotFound}, unless it says otherwise. A {@code change} gets
 * the latest stored value, and runs again if another write comes between, so it should do nothing else. Writes return
 * the object as stored.
 */
@ProviderType
public interface Intents {
    /** Reads an object of one of the {@link Subscription#KINDS} from the server. */
    <T extends Resource> Optional<T> get(Class<T> kind, String name);

    StateSync createStateSync(StateSync sync);

    /** Returns empty if it is gone. */
    Optional<StateSync> applyStateSyncStatus(StateSync sync, UnaryOperator<StateSync.Status> change);

    /**
     * Adds or removes one finalizer, whoever set it, and leaves the others. Does nothing if the object is gone, and adds
     * none to an object that is being deleted.
     */
    void setStateSyncFinalizer(StateSync sync, String finalizer, boolean present);

    /** Does not wait, and does nothing if it is gone. */
    void deleteStateSync(StateSync sync);
}
