package dev.hotloop.suite.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Result;
import dev.hotloop.suite.faults.gadgets.Bug;
import dev.hotloop.suite.faults.gadgets.Gadget;
import dev.hotloop.suite.faults.gadgets.GadgetController;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/** What the fault tests share. */
final class Gadgets {
    static final Kind<Gadget> KIND = Kind.of(Gadget.class);
    static final String BINDING = "/apis/apis.kcp.io/v1alpha2/apibindings/faults";

    private Gadgets() {}

    /** The bundle of {@link GadgetController}, with its export. */
    static Path jar() {
        return jar(null);
    }

    static Path jar(Bug planted) {
        return jar(KIND, planted);
    }

    /** A kind like Gadget in a group and an export of that name, for a test that needs an export to itself. */
    static Kind<Gadget> kindIn(String export) {
        return new Kind<>(
                export + ".hotloop.dev", KIND.version(), KIND.name(), KIND.plural(), false, export, Gadget.class);
    }

    static Path jar(Kind<?> kind, Bug planted) {
        Manifest manifest = new Manifest();
        Attributes headers = manifest.getMainAttributes();
        headers.putValue("Manifest-Version", "1.0");
        headers.putValue("Bundle-ManifestVersion", "2");
        headers.putValue("Bundle-SymbolicName", "dev.hotloop.suite.gadgets");
        headers.putValue("Bundle-Activator", GadgetController.class.getName());
        headers.putValue(
                "Import-Package",
                "org.osgi.framework,dev.hotloop.runtime,io.fabric8.kubernetes.api.model,io.fabric8.kubernetes.api.builder");
        if (planted != null) {
            headers.putValue(GadgetController.BUG, planted.name());
        }
        List<Class<?>> classes = new ArrayList<>();
        List.of(Gadget.class, GadgetController.class, Bug.class)
                .forEach(top -> classes.addAll(List.of(top.getNestMembers())));
        try {
            Path jar = Files.createTempFile("gadgets", ".jar");
            jar.toFile().deleteOnExit();
            try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
                for (Class<?> type : classes) {
                    String entry = type.getName().replace('.', '/') + ".class";
                    out.putNextEntry(new JarEntry(entry));
                    try (InputStream in = type.getClassLoader().getResourceAsStream(entry)) {
                        in.transferTo(out);
                    }
                }
                out.putNextEntry(new JarEntry("META-INF/hotloop/gadgets.yaml"));
                out.write(manifests(kind).getBytes(StandardCharsets.UTF_8));
            }
            return jar;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void install(Host host, Path jar) {
        try {
            host.context().installBundle(jar.toUri().toString()).start();
        } catch (BundleException e) {
            throw new AssertionError(e);
        }
        host.controller("gadgets");
    }

    /** The Manager as the bundle of {@link GadgetController} sees it. */
    static Manager managerOf(Host host) {
        BundleContext context = host.context()
                .getBundle(host.controller("gadgets").versions().get(0).bundleId())
                .getBundleContext();
        return context.getService(context.getServiceReference(Manager.class));
    }

    static Definition<Gadget> definition(String name) {
        return Definition.of(name, KIND).backoff(Duration.ofMillis(100), Duration.ofSeconds(1));
    }

    /** Copies the text to the status. */
    static Controller<Gadget> echo(Definition<Gadget> definition) {
        return Controller.of(definition, (request, gadget, client) -> {
            client.applyStatus(gadget, new Gadget.Status(gadget.spec().text(), "", 0));
            return Result.done();
        });
    }

    static void retext(Workspace workspace, Gadget gadget, String text) {
        workspace.patch(gadget, "{\"spec\": {\"text\": \"" + text + "\"}}");
    }

    static Gadget awaitText(Workspace workspace, Gadget gadget, String text) {
        return workspace.await(
                gadget, now -> assertThat(now.statusOrEmpty().text()).isEqualTo(text));
    }

    /** Makes a gadget and waits until some controller has answered it. */
    static Gadget served(Workspace workspace, String name) {
        return awaitText(workspace, workspace.create(Gadget.of(name, "first")), "first");
    }

    /** Ends the one such watch, and tells the next that its position is too old, so that the host lists again. */
    static void expire(FaultProxy proxy, Predicate<Call> watch) {
        proxy.once(watch, new Fault.Answer(410));
        proxy.cut(watch);
    }

    static void awaitProblem(Host host, String... words) {
        await().untilAsserted(() -> assertThat(host.manager().host().problems())
                .anySatisfy(problem -> assertThat(problem).contains(words)));
    }

    static void awaitNoProblem(Host host) {
        await().untilAsserted(() -> assertThat(host.manager().host().problems()).isEmpty());
        host.awaitReady();
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(90))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread();
    }

    private static String manifests(Kind<?> kind) {
        return """
                apiVersion: apis.kcp.io/v1alpha1
                kind: APIResourceSchema
                metadata: {name: v1.gadgets.%1$s}
                spec:
                  group: %1$s
                  names: {kind: Gadget, listKind: GadgetList, plural: gadgets, singular: gadget}
                  scope: Cluster
                  versions:
                  - name: v1alpha1
                    served: true
                    storage: true
                    subresources: {status: {}}
                    schema:
                      type: object
                      properties:
                        spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
                        status: {type: object, x-kubernetes-preserve-unknown-fields: true}
                ---
                apiVersion: apis.kcp.io/v1alpha2
                kind: APIExport
                metadata: {name: %2$s}
                spec:
                  resources:
                  - {group: %1$s, name: gadgets, schema: v1.gadgets.%1$s, storage: {crd: {}}}
                  permissionClaims:
                  - {group: "", resource: configmaps, verbs: ["*"]}
                  - {group: "", resource: secrets, verbs: ["*"]}
                """.formatted(kind.group(), kind.export());
    }
}
