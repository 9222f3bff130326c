package dev.hotloop.contracts.kinds;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the spec of every {@link ComponentResource} has. */
public interface ComponentSpec {
    boolean suspend();

    @Nullable
    String restartedAt();

    @Nullable
    String restartPolicy();

    @Nullable
    String stateDir();

    @Nullable
    ObjectRef vaultRef();

    List<String> hostnames();

    @Nullable
    Network network();

    @Nullable
    Limits limits();

    @Nullable
    ComponentTls tls();

    @Nullable
    ServiceAuth serviceAuth();

    @Nullable
    Storage storage();

    @Nullable
    Serve serve();
}
