package dev.hotloop.suite.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.framework.Catalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The platform knows no application. What it does by default comes from the features' files. */
class PlatformSourceTest {
    static final String APPLICATION =
            "(?i).*(socialweb|market(intents|bidder|requester)|computecontract|guestcontrolplane|\\bcompose\\b).*";

    final Catalog catalog = Catalog.find();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bundles/runtime",
                "bundles/deployer",
                "bundles/shell",
                "bundles/observability",
                "bundles/webhooks",
                "bundles/host",
                "launcher"
            })
    void itsSourceNamesNothingOfSocialweb(String module) throws IOException {
        List<Path> sources;
        try (Stream<Path> files = Files.walk(catalog.root().resolve(module))) {
            sources = files.filter(Files::isRegularFile)
                    .filter(file -> ("/" + catalog.root().relativize(file))
                            .matches("(?!.*/target/)(.*/src/main/(java|resources)/.*|/launcher/hotloop)"))
                    .toList();
        }
        assertThat(sources)
                .isNotEmpty()
                .allSatisfy(
                        file -> assertThat(Files.readAllLines(file).stream().filter(line -> line.matches(APPLICATION)))
                                .isEmpty());
    }

    @Test
    void theFeaturesGiveTheDocumentedDefaults() {
        assertThat(catalog.defaultFeature()).isEqualTo("socialweb");
        assertThat(catalog.defaultProvider()).isEqualTo("root:socialweb-provider");
    }
}
