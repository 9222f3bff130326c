package dev.hotloop.contracts.cluster;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The cluster controller, as an {@link Extension} sees it. Thread-safe, and no call blocks. */
@ProviderType
public interface Clusters {
    /** The Clusters that have been given to a Pass and have not gone since, in no order. */
    List<Ref> known();

    /** Asks for a pass over the known Clusters with that {@linkplain Ref#key key}. Requests merge and are never dropped. */
    void changed(String key);
}
