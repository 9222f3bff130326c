package dev.hotloop.deployer.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects. */
class SourceTest {
    @ParameterizedTest
    @CsvSource({
        "https://a.example/jars/w.jar, https://a.example, true",
        "https://a.example/jars/w.jar, https://a.example/, true",
        "https://a.example/jars/w.jar, https://a.example/jars, true",
        "https://a.example/jars/w.jar?sig=1, HTTPS://A.example:443/jars/, true",
        "https://a.example/jars/w.jar, https://a.example/jars/w.jar, true",
        "https://a.example/jars-old/w.jar, https://a.example/jars, false",
        "https://a.example.other.example/w.jar, https://a.example, false",
        "https://a.example:8443/w.jar, https://a.example, false",
        "https://a.example/w.jar?/jars/, https://a.example/jars, false",
        "https://a.example/get?file=b, https://a.example/get?file=a, false",
        "https://a.example/team/w, oci://a.example/team, false",
        "oci://a.example/team/w:1, oci://a.example/team/, true",
        "oci://a.example/team/w:1, oci://a.example/team/w, true",
        "oci://a.example/team/w:12, oci://a.example/team/w:1, false",
        "oci://a.example/team/widget:1, oci://a.example/team/w, false",
        "oci://127.0.0.1:50001/w:1, oci://127.0.0.1:5000, false"
    })
    void aPrefixEndsAtABoundary(String address, String prefix, boolean under) {
        assertThat(Source.parse(address).isUnder(prefix)).isEqualTo(under);
    }

    @ParameterizedTest
    @CsvSource({
        "https://a.example/jars/../w.jar, . or ..",
        "https://a.example/jars/%2e%2E/w.jar, . or ..",
        "https://a.example/jars/..%2Fw.jar, . or ..",
        "https://a.example/jars/..%5Cw.jar, . or ..",
        "https://a.example/jars/..;/w.jar, . or ..",
        "https://a.example/jars/%252e%252e/w.jar, . or ..",
        "oci://a.example/team/../w:1, . or ..",
        "https://a.example:secret@b.example/w.jar, user or password",
        "https://me:secret@a.example/a b.jar, not a URL",
        "http://a.example/w.jar, only on loopback",
        "http://127.0.0.1.a.example/w.jar, only on loopback",
        "file:///w.jar, must start with",
        "oci://a.example, names no artifact",
        "oci://a.example/Team/w:1, lower case"
    })
    void aBadAddressIsRefusedWithItsCause(String address, String cause) {
        assertThatThrownBy(() -> Source.parse(address))
                .isInstanceOf(SourceException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "https://a.example/w, http://a.example/w",
        "https://a.example/w, http://127.0.0.1/w",
        "http://127.0.0.1/w, http://a.example/w",
        "http://127.0.0.1/w, file:///w.jar"
    })
    void aServerCannotReferToWhatIsNotHttps(URI from, String location) {
        assertThatThrownBy(() -> Http.follow(from, location)).hasMessageContaining("the server refers to");
    }
}
