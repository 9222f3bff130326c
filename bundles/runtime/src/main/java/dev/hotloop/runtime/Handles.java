package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ProviderType;

/** The service by which one bundle uses what another {@linkplain Definition#offers offers}, across swaps. Thread-safe. */
@ProviderType
public interface Handles {
    /**
     * A handle that leads each call to whichever version then serves the target's workspace. It holds nothing, needs no
     * closing, and can be opened before its provider exists.
     *
     * <p>A call waits out a swap. While the provider is disabled or gone, or does not serve the workspace, a call fails
     * with {@link ApiException.Unavailable} and has done nothing. The interface's default methods run on the handle
     * itself, so a loop in one of them carries on with the next version.
     */
    <S> S open(Class<S> api, Target target);
}
