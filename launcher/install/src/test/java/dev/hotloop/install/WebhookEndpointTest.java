package dev.hotloop.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookEndpointTest {
    @ParameterizedTest
    @ValueSource(strings = {"https://hooks.example.com", "https://10.0.0.1:9443/", "https://[fd00::1]:9443"})
    void aUrlIsAHostAndPerhapsAPort(String url) {
        assertThat(WebhookEndpoint.checked(url)).hasToString(url);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "a:9443",
                "http://a",
                "https://",
                "https://a/b",
                "https://a?b",
                "https://u:p@a",
                "https://a:0"
            })
    void anyOtherIsRefused(String url) {
        assertThatThrownBy(() -> WebhookEndpoint.checked(url)).hasMessageContaining("must be https://HOST");
    }

    @Test
    void onlyTheCertificatesOfAGivenFileAreRegistered(@TempDir Path folder) throws Exception {
        Issued authority = Issued.authority("authority");
        Path file = folder.resolve("ca.pem");
        Files.writeString(file, "\uFEFF" + (authority.pkcs8() + authority.certificatePem()).replace("\n", "\r\n"));
        assertThat(WebhookEndpoint.certificatesIn(file)).isEqualTo(authority.certificatePem());

        Files.writeString(file, authority.pkcs8());
        assertThatThrownBy(() -> WebhookEndpoint.certificatesIn(file)).hasMessageContaining("no PEM certificate");
    }
}
