package dev.hotloop.suite.schemas;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.testkit.Hotloop;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class ExportUpgradeTest extends UpgradeContract {
    private static final String EXPORTS = "/apis/apis.kcp.io/v1alpha2/apiexports";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    @BeforeEach
    void connect() {
        plane = ControlPlane.connect(hotloop.adminKubeconfig(), null);
        provider = hotloop.unboundWorkspace().path();
        tenant = hotloop.unboundWorkspace().path();
        installer = new Installer(plane, provider, said::add);
        disks = new Disks(hotloop.unique("disks") + ".hotloop.dev", "v1alpha1", SIZE, "");
    }

    @AfterEach
    void disconnect() {
        plane.close();
    }

    @Test
    @Tag("full")
    void aNewClaimNamesTheTenantsThatHaveYetToAcceptIt() {
        install(disks);
        Disks claiming = disks.claiming("{resource: secrets, verbs: [get]}");
        String line = "the new claim of " + disks.group() + " on secrets is yet to be accepted by " + tenant + ";";
        eventually(
                () -> assertThat(installer.dryRun(manifests(claiming), false)).contains("# " + line));

        install(claiming);
        assertThat(said).anyMatch(each -> each.startsWith(line));
    }

    @Override
    void editByHand(Disks edited) {
        plane.apply(provider, edited.schema());
        String patch = "{spec: {resources: [{group: %s, name: disks, schema: %s, storage: {crd: {}}}]}}"
                .formatted(disks.group(), edited.schemaName());
        assertThat(plane.request(provider, "PATCH", EXPORTS + "/" + disks.group(), yaml(patch))
                        .ok())
                .isTrue();
    }

    @Override
    List<String> installed() {
        return Stream.of(EXPORTS, "/apis/apis.kcp.io/v1alpha1/apiresourceschemas")
                .flatMap(collection -> generations(collection).stream())
                .toList();
    }
}
