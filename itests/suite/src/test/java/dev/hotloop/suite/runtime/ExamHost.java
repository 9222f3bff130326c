package dev.hotloop.suite.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;
import static org.ops4j.pax.exam.CoreOptions.systemPackages;
import static org.ops4j.pax.exam.CoreOptions.workingDirectory;

import dev.hotloop.console.Ctl;
import dev.hotloop.framework.Catalog;
import dev.hotloop.host.Host;
import dev.hotloop.runtime.Json;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.TestContainer;
import org.ops4j.pax.exam.spi.PaxExamRuntime;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.launch.Framework;
import org.osgi.service.condition.Condition;
import tools.jackson.databind.JsonNode;

/**
 * The base feature in a Felix that Pax Exam starts, without Hotloop's launcher. Unlike in the test kit's host, the
 * bundles share none of their classes with the test, which drives them through the shell's socket.
 */
final class ExamHost implements AutoCloseable {
    private final Path home;
    private final TestContainer container;
    final BundleContext context;

    ExamHost(Path home, Map<String, String> properties) throws Exception {
        this.home = home;
        List<Option> options = new ArrayList<>(List.of(
                workingDirectory(home.resolve("exam").toString()),
                frameworkProperty("hotloop.home").value(home.toString()),
                frameworkProperty("org.osgi.framework.bsnversion").value("multiple"),
                frameworkProperty("felix.service.urlhandlers").value("false"),
                frameworkProperty("felix.bootdelegation.implicit").value("false"),
                systemPackages(
                        "dev.hotloop.host;version=1.1.0",
                        "org.slf4j;org.slf4j.event;org.slf4j.helpers;org.slf4j.spi;version=2.0.20")));
        properties.forEach((key, value) -> options.add(frameworkProperty(key).value(value)));
        Catalog.find()
                .jars(List.of(Catalog.BASE))
                .forEach(jar -> options.add(bundle(jar.toUri().toString())));
        container = PaxExamRuntime.createContainer(PaxExamRuntime.createServerSystem(options.toArray(Option[]::new)));
        container.start();
        // Pax Exam offers the framework only to code inside it.
        Field framework = container.getClass().getDeclaredField("framework");
        framework.setAccessible(true);
        context = ((Framework) framework.get(container)).getBundleContext();
        context.registerService(Host.class, new NoLauncher(), null);
        context.registerService(
                Condition.class,
                Condition.INSTANCE,
                FrameworkUtil.asDictionary(Map.of(Condition.CONDITION_ID, "hotloop.started")));
        await().atMost(Witness.PATIENCE).untilAsserted(() -> ctl("controllers"));
    }

    String ctl(String... words) {
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(said, true, UTF_8);
        int status = Ctl.run(home, List.of(words), out, out);
        assertThat(status).as("%s: %s", List.of(words), said).isZero();
        return said.toString(UTF_8);
    }

    JsonNode json(String command) {
        return Json.parse(ctl(command, "-o", "json"));
    }

    String id(String symbolicName) {
        return Arrays.stream(context.getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .map(Bundle::getBundleId)
                .findFirst()
                .orElseThrow()
                .toString();
    }

    @Override
    public void close() {
        container.stop();
    }

    /** A launcher that has started no features. */
    private static final class NoLauncher implements Host {
        @Override
        public List<Feature> features() {
            return List.of();
        }

        @Override
        public void startFeature(String name) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void stopFeature(String name) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Optional<Path> jar(String symbolicName) {
            return Optional.empty();
        }

        @Override
        public List<String> problems() {
            return List.of();
        }

        @Override
        public Map<String, String> logLevels() {
            return Map.of();
        }

        @Override
        public void setLogLevel(String logger, String level) {
            throw new UnsupportedOperationException();
        }
    }
}
