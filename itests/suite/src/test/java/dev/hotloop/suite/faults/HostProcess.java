package dev.hotloop.suite.faults;

import dev.hotloop.framework.FelixHost;
import java.nio.file.Path;
import java.util.List;

/** A host in a JVM of its own. The arguments are its home, kubeconfig, provider, lease in seconds and jar. */
final class HostProcess {
    private HostProcess() {}

    public static void main(String[] arguments) throws Exception {
        FelixHost host = FelixHost.in(Path.of(arguments[0]))
                .property("hotloop.kubeconfig", arguments[1])
                .property("hotloop.provider", arguments[2])
                .property("hotloop.runtime.leaseSeconds", arguments[3])
                .bundles(List.of(Path.of(arguments[4])))
                .start();
        // Ends with the test's JVM, which holds the other end.
        System.in.readAllBytes();
        host.close();
    }
}
