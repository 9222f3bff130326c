package dev.hotloop.framework;

import static dev.hotloop.framework.MadeCatalog.includes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.host.Host;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;

class FelixHostTest {
    @TempDir
    Path temp;

    MadeCatalog catalog;

    @BeforeEach
    void makeCatalog() throws Exception {
        catalog = new MadeCatalog(temp.resolve("the distribution"))
                .bundle("left")
                .bundle("right")
                .bundle("common")
                .feature("left", includes("core"), "common", "left")
                .feature("right", includes("core"), "common", "right")
                .feature("both", includes("left", "right"));
    }

    @Test
    void stoppingAFeatureLeavesTheBundlesThatAnotherNeeds() {
        try (FelixHost host = start("both")) {
            Host service = host.service(Host.class).orElseThrow();
            assertThat(active(host)).containsExactly("test.common", "test.left", "test.right");

            service.stopFeature("left");
            assertThat(active(host)).containsExactly("test.common", "test.right");
            assertThat(service.features())
                    .filteredOn(Host.Feature::started)
                    .extracting(Host.Feature::name)
                    .containsExactly("core", "right");

            service.startFeature("both");
            assertThat(active(host)).containsExactly("test.common", "test.left", "test.right");

            service.stopFeature("both");
            assertThat(active(host)).isEmpty();
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> service.stopFeature("core"))
                    .withMessageContaining("cannot be stopped");
        }
    }

    @Test
    void aHostKeepsTheJarThatItStartedWithAndTheNextTakesTheRebuiltOne() throws Exception {
        catalog.bundle("left", "Build: 1");
        try (FelixHost host = start("left")) {
            catalog.bundle("left", "Build: 2");
            left(host).update();

            assertThat(left(host).getHeaders().get("Build")).isEqualTo("1");
        }
        try (FelixHost host = start("left")) {
            assertThat(left(host).getHeaders().get("Build")).isEqualTo("2");
        }
    }

    private static Bundle left(FelixHost host) {
        return Arrays.stream(host.context().getBundles())
                .filter(bundle -> "test.left".equals(bundle.getSymbolicName()))
                .findAny()
                .orElseThrow();
    }

    @Test
    void aFeatureStartsTheJarThatReplacedItsOwn() throws Exception {
        try (FelixHost host = start()) {
            Bundle deployed = host.context()
                    .installBundle(
                            "deployed", Files.newInputStream(catalog.read().jar("left")));

            host.service(Host.class).orElseThrow().startFeature("left");

            assertThat(deployed.getState()).isEqualTo(Bundle.ACTIVE);
            assertThat(host.context().getBundles())
                    .filteredOn(bundle -> bundle.getSymbolicName().equals("test.left"))
                    .hasSize(1);
        }
    }

    @Test
    void theJarThatRanIsKeptWhenTheOriginalIsRebuilt() throws Exception {
        byte[] ran = Files.readAllBytes(catalog.read().jar("left"));
        try (FelixHost host = start("left")) {
            catalog.bundle("left", "Bundle-Version: 2");

            Host service = host.service(Host.class).orElseThrow();
            assertThat(service.jar("test.left").orElseThrow()).hasBinaryContent(ran);
            assertThat(service.jar("test.right")).isPresent();
            assertThat(service.jar("test.other")).isEmpty();
        }
    }

    @Test
    void aHomeServesOneHostAtATime() {
        try (FelixHost first = start()) {
            assertThatThrownBy(this::start)
                    .isInstanceOf(HostException.class)
                    .hasMessageContainingAll("already in use", "--home");
        }
        start().close();
    }

    @Test
    void aFailedStartNamesTheChoicesAndReleasesTheHome() {
        assertThatThrownBy(() -> start("lfet"))
                .hasMessage("there is no feature 'lfet'; choose from base, both, core, left, right");
        start().close();
    }

    @Test
    void theBuildsCheckNamesAnImportThatOnlyAnotherFeatureSatisfies() throws Exception {
        catalog.bundle("left", "Export-Package: test.left");
        FeatureCheck.check(catalog.read(), temp.resolve("scratch"));

        catalog.bundle("right", "Import-Package: test.left");
        assertThatThrownBy(() -> FeatureCheck.check(catalog.read(), temp.resolve("scratch")))
                .hasMessageContainingAll("test.right does not resolve in the feature right", "the package test.left;");
    }

    private FelixHost start(String... features) {
        return FelixHost.in(temp.resolve("a home"))
                .catalog(catalog.read())
                .features(List.of(features))
                .start();
    }

    private static List<String> active(FelixHost host) {
        return Arrays.stream(host.context().getBundles())
                .filter(bundle -> bundle.getState() == Bundle.ACTIVE)
                .map(Bundle::getSymbolicName)
                .filter(name -> name.startsWith("test."))
                .toList();
    }
}
