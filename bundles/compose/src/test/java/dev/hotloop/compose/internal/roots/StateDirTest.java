package dev.hotloop.compose.internal.roots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.RootStatus;
import dev.hotloop.runtime.Untyped;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class StateDirTest {
    private static final String PDS = "Pds/pds";
    private static final String FLAT = "/state/components/Pds-pds";

    private final ComposeState compose = Tenant.compose("/state");

    @Test
    void eachWorkspaceGetsItsOwnDirectories() {
        Tenant<?> one = Tenant.bidder(compose, "c1", "").settle();
        Tenant<?> two = Tenant.bidder(compose, "c2", "").settle();

        assertThat(stateDir(one)).isEqualTo("/state/workspaces/c1/components/Pds-pds");
        assertThat(stateDir(two)).isEqualTo("/state/workspaces/c2/components/Pds-pds");
        assertThat(two.condition("StateDirShared")).isEmpty();
    }

    @Test
    void aComponentFromTheFirstReleaseKeepsItsDirectoryThroughEditsAndDeletion() {
        Tenant<?> shop = upgraded("c1");
        assertThat(stateDir(shop)).isEqualTo(FLAT);

        setStateDir(shop, "/state/workspaces/c2/components/Pds-pds", "kubectl");
        shop.pass();
        assertThat(stateDir(shop)).isEqualTo(FLAT);

        shop.spec("'network':null");
        shop.pass();
        shop.spec("");
        shop.workspace.remove(PDS);
        shop.shared = Tenant.compose("/state");
        shop.pass();
        assertThat(stateDir(shop)).isEqualTo(FLAT);
    }

    @Test
    void anEditDoesNotMoveAComponentToTheFlatDirectory() {
        Tenant<?> shop = Tenant.bidder(compose, "c1", "").settle();
        String own = stateDir(shop);

        setStateDir(shop, FLAT, "kubectl");
        shop.pass();

        assertThat(stateDir(shop)).isEqualTo(own).isNotEqualTo(FLAT);
    }

    @Test
    void aRestoredComponentKeepsItsDirectory() {
        Tenant<?> shop = Tenant.bidder(compose, "c1", "").settle();
        shop.workspace.setStatus(shop.rootKey(), RootStatus.EMPTY);

        setStateDir(shop, "/state/workspaces/earlier/components/Pds-pds", "backup");
        shop.settle();

        assertThat(stateDir(shop)).isEqualTo("/state/workspaces/earlier/components/Pds-pds");
    }

    @Test
    void rootsThatShareADirectorySaySoUntilOneHasMoved() {
        Tenant<?> one = upgraded("c1");
        assertThat(shared(one)).hasValue(false);

        Tenant<?> two = upgraded("c2");
        assertThat(shared(two)).hasValue(true);
        assertThat(one.woken).containsExactly(one.request());
        one.pass();
        assertThat(one.condition("StateDirShared").orElseThrow().message())
                .contains(PDS, FLAT)
                .doesNotContain("c2");

        two.spec("'components':{'Pds':{'settings':{'pds':{'stateDir':'/state/workspaces/c2/components/Pds-pds'}}}}");
        two.pass();
        two.spec("");
        two.pass();
        assertThat(stateDir(two)).isEqualTo("/state/workspaces/c2/components/Pds-pds");
        assertThat(shared(two)).isEmpty();
        assertThat(one.woken).hasSize(2);
        one.pass();
        assertThat(shared(one)).hasValue(false);
    }

    @Test
    void theWarningOutlastsARestartThatHasNotReachedTheOtherRootYet() {
        upgraded("c1");
        Tenant<?> two = upgraded("c2");
        RootStatus before = two.status();

        two.shared = Tenant.compose("/state");
        two.pass();

        assertThat(shared(two)).hasValue(true);
        assertThat(two.status()).isEqualTo(before);
    }

    /** A settled root whose Pds has the directory that release 0.1.0 gave to every workspace. */
    private Tenant<?> upgraded(String cluster) {
        Tenant<?> shop = Tenant.bidder(compose, cluster, "").settle();
        setStateDir(shop, FLAT, shop.manager());
        shop.pass();
        return shop;
    }

    private static void setStateDir(Tenant<?> shop, String directory, String manager) {
        Untyped pds = shop.workspace.get(PDS);
        shop.workspace.put(pds.with("spec", ((ObjectNode) pds.spec()).put("stateDir", directory)), manager);
    }

    private static String stateDir(Tenant<?> shop) {
        return shop.specOf(PDS).path("stateDir").asString();
    }

    private static Optional<Boolean> shared(Tenant<?> shop) {
        return shop.condition("StateDirShared").map(Condition::isTrue);
    }
}
