package dev.hotloop.runtime.fabric8;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.spi.RawClient;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectorBuilder;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/**
 * Gives fabric8's client, for what {@link Client} lacks: subresources, delete options, reviews and discovery.
 *
 * <pre>{@code
 * String log = Fabric8.of(client).pods().inNamespace("default").withName("db-0").getLog();
 * }</pre>
 */
public final class Fabric8 {
    private Fabric8() {}

    /**
     * A client that reaches only what {@code client} reaches, with its rights, and writes through it: so its writes are
     * fenced, planned and dry runs alike. It always reads from the server, and never repeats a write whose outcome is
     * unknown. It has no thread or connection, so it needs no closing, and it stops working when {@code client} may write
     * no more.
     *
     * <p>Watches, informers, waits, exec and other streams fail with an {@link UnsupportedOperationException}, which may
     * be the cause of a {@code KubernetesClientException}.
     */
    public static KubernetesClient of(Client client) {
        if (!(client instanceof RawClient raw)) {
            throw new IllegalArgumentException("Fabric8.of needs a client that the host has made.");
        }
        Config config = Config.empty();
        config.setMasterUrl("https://" + BoundHttpClient.HOST + "/");
        config.setNamespace("default");
        // A Jackson mapper is slow to warm up, and keeps the classes that it has seen, so each version has one.
        KubernetesSerialization json = raw.perVersion(KubernetesSerialization.class, Models::newSerialization);
        return new KubernetesClientImpl(new BoundHttpClient(raw), config, () -> Runnable::run, json) {
            @Override
            public LeaderElectorBuilder leaderElector() {
                throw new UnsupportedOperationException(
                        "fabric8's leader election is not supported. The host gives each workspace to one host already.");
            }
        };
    }
}
