package dev.hotloop.contracts.guest;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A plane's feed, for asking. To be told of changes, publish an {@link InputListener}. Thread-safe. */
@ProviderType
public interface Source {
    /** The latest inputs. Empty until they have been loaded, and once the plane is being deleted. */
    Optional<Inputs> inputs();
}
