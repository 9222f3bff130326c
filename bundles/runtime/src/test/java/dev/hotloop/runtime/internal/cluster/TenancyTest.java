package dev.hotloop.runtime.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Scanner;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TenancyTest {
    private static final Installation OURS = new Installation("key");
    private static final Tenancy SHOP = Tenancy.of(OURS.id(), "databases", "2x8kq0v7m1c9d4hs");

    /** The expected values were worked out with sha256sum and openssl. */
    @Test
    void whatIsStoredOnServiceClustersKeepsItsForm() {
        assertThat(OURS.id()).isEqualTo("2c70e12b7a0646f92279");
        assertThat(SHOP.namespace("default")).isEqualTo("560ed83dea-2x8kq0v7m1c9d4hs--default");
        assertThat(SHOP.namespace("x".repeat(63)))
                .isEqualTo("560ed83dea-2x8kq0v7m1c9d4hs--" + "x".repeat(26) + "75220b47");
        assertThat(OURS.sign(SHOP, "https://kcp"))
                .isEqualTo("1ee3de7fcdab35e291ff4af17ca8d08801323cf78a01147bbf396bd234219f8b");
    }

    @Test
    void everyNamespaceBelongsToItsOwnTenantWhateverItIsCalled() {
        List<Tenancy> all = List.of(
                SHOP,
                Tenancy.of(OURS.id(), "databases", "2x8kq0v7m1c9d4h"),
                Tenancy.of(OURS.id(), "databases", "2x8kq0v7m1c9d4h-s"),
                Tenancy.of(OURS.id(), "caches", SHOP.workspace()),
                Tenancy.of(new Installation("other").id(), "databases", SHOP.workspace()));
        Set<String> seen = new HashSet<>();
        for (Tenancy tenancy : all) {
            for (String asked : List.of(
                    "default",
                    "s--default",
                    "x".repeat(34),
                    "x".repeat(62),
                    "x".repeat(63),
                    "../a",
                    SHOP.namespace("a"),
                    SHOP.namespace("a") + "/../b")) {
                String real = tenancy.namespace(asked);
                Map<String, Object> metadata =
                        Map.of("namespace", real, "name", "a", "annotations", Map.of("kcp.io/cluster", "root"));
                Key key = Scanner.scan(Json.bytes(Map.of("metadata", metadata)), Key.BY_NAMESPACE)
                        .key();

                assertThat(real).matches("[a-z0-9][a-z0-9-]{0,61}[a-z0-9]").isNotIn(seen);
                assertThat(tenancy.namespace(real)).isEqualTo(real);
                assertThat(Tenancy.ofKeyCluster(key.cluster())).isEqualTo(tenancy);
                seen.add(real);
            }
        }
    }

    @Test
    void anIdThatCouldBeTakenForAnothersIsRefused() {
        for (String id : List.of("a--b", "a-", "system:admin", "a".repeat(37))) {
            assertThatThrownBy(() -> Tenancy.of(OURS.id(), "databases", id)).isInstanceOf(ApiException.Invalid.class);
        }
    }
}
