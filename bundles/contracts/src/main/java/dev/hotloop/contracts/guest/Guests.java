package dev.hotloop.contracts.guest;

import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.runtime.ApiException;
import java.util.function.UnaryOperator;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Writes {@code status.market.guest} of the ComputeVMs in a plane's workspace, and nothing else. Thread-safe. A VM that
 * is gone or was replaced gives {@link ApiException.NotFound}.
 */
@ProviderType
public interface Guests {
    /**
     * Adds to what the guest reported before. Empty fields keep their stored value, host keys replace the stored set,
     * and each network replaces the stored one with its tag.
     */
    void recordGuest(VmId vm, ComputeVM.Guest report);

    /** Changes the stored report freely, such as to withdraw a network. {@code change} may be called more than once. */
    void editGuest(VmId vm, UnaryOperator<ComputeVM.Guest> change);
}
