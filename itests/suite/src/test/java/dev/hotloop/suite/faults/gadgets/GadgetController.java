package dev.hotloop.suite.faults.gadgets;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/**
 * Copies a gadget's text to a ConfigMap and to its status. The ConfigMap has no owner, so only the finalizer removes it.
 * A run signs the status when it begins and checks the signature when it ends, which leaves any overlap on the server.
 */
public final class GadgetController implements Controller<Gadget>, BundleActivator {
    public static final String LABEL = "faults.hotloop.dev/gadget";
    public static final String BUG = "Planted-Bug";
    public static final String LEAKED = "planted-leak";

    /** The reconcile of a gadget with this text does not return until the gadget is changed or deleted. */
    public static final String HANG = "hang";

    private volatile Bug bug;

    @Override
    public void start(BundleContext context) {
        String planted = context.getBundle().getHeaders().get(BUG);
        bug = planted == null ? null : Bug.valueOf(planted);
        if (bug == Bug.LEAKS) {
            // Far more than the idle workers and the garbage that the checker's first count may have included.
            for (int i = 0; i < 32; i++) {
                new Thread(GadgetController::hoard, LEAKED).start();
            }
        }
        context.registerService(Controller.class, this, null);
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public Definition<Gadget> define() {
        Definition<Gadget> definition = Definition.of("gadgets", Gadget.class)
                .watches(
                        ConfigMap.class,
                        (source, map) -> Meta.of(map).label(LABEL).map(source::sibling).stream()
                                .toList())
                .finalizer("faults.hotloop.dev/child", this::cleanUp)
                .gone(this::gone)
                .backoff(Duration.ofMillis(200), Duration.ofSeconds(2));
        return bug == Bug.ONE_WORKER ? definition.workers(1) : definition;
    }

    @Override
    public Result reconcile(Request request, Gadget gadget, Client client) throws InterruptedException {
        if (bug == Bug.IGNORES_CHANGES && !gadget.statusOrEmpty().text().isEmpty()) {
            return Result.done();
        }
        String run = begin(gadget, client);
        if (bug == Bug.RUNS_TWICE) {
            begin(gadget, client);
        }
        while (hangs(gadget)
                && client.get(Gadget.class, gadget.name())
                        .filter(GadgetController::hangs)
                        .isPresent()) {
            Thread.sleep(200);
        }
        client.forceApply(child(gadget));
        client.editStatus(
                gadget,
                now -> now.with(new Gadget.Status(
                        gadget.spec().text(),
                        now.statusOrEmpty().run(),
                        now.statusOrEmpty().overlaps()
                                + (Objects.equals(run, now.statusOrEmpty().run()) ? 0 : 1))));
        return Result.done();
    }

    private static boolean hangs(Gadget gadget) {
        return gadget.spec().text().equals(HANG) && !gadget.metadata().deleting();
    }

    private static String begin(Gadget gadget, Client client) {
        String run = UUID.randomUUID().toString();
        client.editStatus(
                gadget,
                now -> now.with(new Gadget.Status(
                        now.statusOrEmpty().text(), run, now.statusOrEmpty().overlaps())));
        return run;
    }

    /** A gadget that has seen an overlap is never let go, so the evidence stays for the checker. */
    private Result cleanUp(Request request, Gadget gadget, Client client) {
        if (bug == Bug.KEEPS_FINALIZER || gadget.statusOrEmpty().overlaps() > 0) {
            return Result.waiting("kept");
        }
        client.delete(child(gadget));
        return Result.done();
    }

    private void gone(Request request, Gadget last, Client client) {
        if (bug == Bug.REVIVES) {
            client.apply(new Gadget(Meta.named(last.name()), last.spec(), null));
        }
    }

    private static ConfigMap child(Gadget gadget) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(gadget.childName())
                .withLabels(Map.of(LABEL, gadget.name()))
                .endMetadata()
                .addToData("text", gadget.spec().text())
                .build();
    }

    /** Holds this class's loader, sockets and memory until it is interrupted. */
    private static void hoard() {
        List<Object> hoard = new ArrayList<>(List.of(new byte[6 << 20]));
        List<ServerSocket> sockets = new ArrayList<>();
        try {
            try {
                while (sockets.size() < 4) {
                    sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
                }
                Thread.sleep(Long.MAX_VALUE);
            } finally {
                hoard.clear();
                for (ServerSocket socket : sockets) {
                    socket.close();
                }
            }
        } catch (IOException | InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
