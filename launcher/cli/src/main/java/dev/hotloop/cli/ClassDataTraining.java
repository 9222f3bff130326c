package dev.hotloop.cli;

import dev.hotloop.framework.Catalog;
import dev.hotloop.framework.FelixHost;
import dev.hotloop.framework.logs.LogFormat;
import dev.hotloop.framework.logs.Logs;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/**
 * Loads the classes that a start needs, so that the script can have the JVM archive them at exit. It starts a host in
 * the scratch directory that it is given. That host has no kubeconfig, and so connects to no server.
 */
public final class ClassDataTraining {
    private ClassDataTraining() {}

    public static void main(String[] arguments) throws Exception {
        Path home = Path.of(arguments[0]);
        Hotloop.run("run", "--help");
        Logs.configure(home.resolve("log"), LogFormat.TEXT, false);
        FelixHost.Builder builder = FelixHost.in(home)
                .features(List.of(Catalog.BASE, Catalog.find().defaultFeature()))
                .property("hotloop.kubeconfig", home.resolve("absent").toString());
        int status;
        try (FelixHost unused = builder.start()) {
            status = CtlCommand.run(List.of("--home", home.toString(), "status"));
        }
        SSLEngine tls = SSLContext.getDefault().createSSLEngine();
        tls.setUseClientMode(true);
        tls.wrap(ByteBuffer.allocate(0), ByteBuffer.allocate(tls.getSession().getPacketBufferSize()));
        System.exit(status);
    }
}
