package dev.hotloop.runtime.admin;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Registration;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;
import tools.jackson.databind.JsonNode;

/**
 * The Release objects of the provider workspace, and the hosts that obey them. The deployer gives them their meaning.
 * Thread-safe. Reads go to the server, and failures are {@link ApiException}s.
 */
@ProviderType
public interface Releases {
    /**
     * Has the listener called, on a thread that it must not block, when a Release has changed and when reading them has
     * failed or works again.
     *
     * @throws ApiException if the server has not been reached yet
     */
    Registration watch(Runnable listener);

    /**
     * @throws ApiException.Forbidden if the host's role lacks the right
     * @throws ApiException.NotFound if the kind is not installed
     */
    List<JsonNode> list();

    /** Stores the status of an object from {@link #list}. False if the object has changed since, or is gone. */
    boolean writeStatus(JsonNode release);

    /** The live hosts, whatever their {@code sliceSuffix}: from the name of each one's Lease to its name for people. */
    Map<String, String> hosts();

    /** The name of this host's Lease. */
    String self();
}
