package dev.hotloop.runtime.spi;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ProviderType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What fabric8's client needs beyond {@link Client}. Every client of the host is one. */
@ProviderType
public interface RawClient extends Client {
    /** @throws ApiException.Fenced if the client may write no more */
    void requireOpen();

    /** The kinds that the client's controller watches where the client leads. */
    List<Kind<?>> kinds();

    /** The value of that type that the controller's version keeps. A client without a controller makes a new one. */
    <T> T perVersion(Class<T> type, Supplier<T> factory);

    /** @param path of a discovery document, such as {@code /apis/apps/v1} */
    byte[] discover(String path);

    /** Like {@link #delete(Object)}, with these {@code DeleteOptions}. */
    boolean delete(Untyped object, ObjectNode options);

    /**
     * Sends a request whose effect only the server knows: to a subresource, or a review.
     *
     * @param target its name and {@code subresource} are empty for a review
     * @param query as in a URL
     * @param body a missing node for none
     * @throws UnsupportedOperationException for a write in a plan
     */
    byte[] send(String method, Untyped target, String subresource, String query, JsonNode body);
}
