package dev.hotloop.runtime.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Claim;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RightsTest {
    @ApiKind(group = "test.example", plural = "vaults", export = "bank")
    @Claim(resource = "secrets", verbs = "get")
    record Vault(Meta metadata) {}

    @ApiKind(group = "test.example", plural = "keys", export = "bank")
    record Key(Meta metadata) {}

    @ApiKind(group = "test.example", plural = "widgets", export = "shop")
    record Widget(Meta metadata) {}

    private static final Kind<Secret> SECRET = Kind.of(Secret.class);
    private static final Kind<Vault> VAULT = Kind.of(Vault.class);
    private static final Kind<Widget> WIDGET = Kind.of(Widget.class);

    private final Rights rights = new Rights("mine");

    @Test
    void aWatchGivesTheKindsOfItsExportAndNoClaim() {
        rights.admit(WIDGET, List.of(WIDGET, VAULT));

        assertThat(allowed("bank", Kind.of(Key.class))).hasSize(6);
        assertThat(allowed("bank", SECRET)).isEmpty();
        assertThat(allowed("", SECRET)).isEmpty();
    }

    @Test
    void aControllerHasTheClaimsOnItsOwnKindInThatKindsExportOnly() {
        rights.admit(VAULT.in("shop"), List.of(VAULT.in("shop")));

        assertThat(allowed("bank", SECRET)).containsExactly("get");
        assertThat(allowed("shop", SECRET)).isEmpty();
    }

    @Test
    void aBuiltInKindCannotBeWatchedByNamingAnExport() {
        rights.allowExport("bank");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> rights.admit(WIDGET, List.of(WIDGET, SECRET.in("bank"))))
                .withMessageContaining("@Uses(export = \"bank\", resource = \"secrets\")");
        assertThat(allowed("bank", SECRET)).isEmpty();
    }

    @Test
    void aClaimGivesItsVerbsThroughItsExportAndDirectly() {
        rights.allow("shop", "", "secrets", List.of("list", "update"));

        assertThat(allowed("shop", SECRET)).containsExactly("get", "list", "patch");
        assertThat(allowed("", SECRET)).containsExactly("get", "list", "patch");
        assertThat(allowed("bank", SECRET)).isEmpty();
        assertThat(allowed("shop", Kind.of(ConfigMap.class))).isEmpty();
        assertThat(refusal("shop", SECRET, "delete")).contains("verbs = {\"delete\", \"list\", \"update\"}");
    }

    @Test
    void anotherExportsKindIsNotReachedUnderTheNameOfOnesOwn() {
        rights.allowExport("shop");

        assertThat(allowed("shop", VAULT.in("shop"))).isEmpty();
        assertThat(refusal("bank", VAULT, "list")).contains("mine may not list", "@Uses(export = \"bank\")");
    }

    private List<String> allowed(String export, Kind<?> kind) {
        return Stream.of("get", "list", "watch", "create", "patch", "delete")
                .filter(verb -> refusal(export, kind, verb).isEmpty())
                .toList();
    }

    private String refusal(String export, Kind<?> kind, String verb) {
        try {
            rights.require(export, kind, verb);
            return "";
        } catch (ApiException.Forbidden e) {
            return e.getMessage();
        }
    }
}
