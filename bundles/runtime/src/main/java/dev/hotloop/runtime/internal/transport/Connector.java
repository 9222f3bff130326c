package dev.hotloop.runtime.internal.transport;

import dev.hotloop.connection.Access;
import dev.hotloop.connection.Credentials;
import dev.hotloop.connection.Kubeconfig;
import dev.hotloop.connection.KubeconfigException;
import dev.hotloop.runtime.internal.support.Observers;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Supplier;

/** The way to one API server: over HTTP in a host, and in memory in the test kit. Thread-safe. */
public interface Connector extends AutoCloseable {
    static Connector of(Kubeconfig kubeconfig, Clock clock) {
        Credentials credentials = new Credentials(kubeconfig, clock);
        return new Connector() {
            @Override
            public Access access() {
                return credentials.access();
            }

            @Override
            public Server server(Supplier<Duration> timeout, Observers observers) {
                return new Transport(credentials, timeout, observers);
            }

            @Override
            public void close() {
                credentials.close();
            }
        };
    }

    /** @throws KubeconfigException if the kubeconfig has never been usable */
    Access access();

    /** @param timeout how long the server may stay silent when it owes an answer */
    Server server(Supplier<Duration> timeout, Observers observers);

    @Override
    void close();
}
