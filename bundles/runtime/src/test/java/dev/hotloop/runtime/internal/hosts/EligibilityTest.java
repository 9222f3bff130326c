package dev.hotloop.runtime.internal.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.internal.hosts.Decisions.Wanted;
import dev.hotloop.runtime.internal.lifecycle.ServedVersions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each check is that of a host that has just started in the home. */
class EligibilityTest {
    private static final ServedVersions ONE = new ServedVersions("1+aaaa", "", "");
    private static final ServedVersions TWO = new ServedVersions("2+bbbb", "", "");

    @TempDir
    Path home;

    @Test
    void aHostThatMissedADeployOffersNothing() {
        assertThat(check(ONE, new Wanted(ONE, true)).eligible()).containsExactly("w");

        Eligibility.Verdict verdict = check(ONE, new Wanted(TWO, true));

        assertThat(verdict.lacked()).containsOnlyKeys("w");
        assertThat(verdict.eligible()).isEmpty();
        assertThat(verdict.spare()).isEmpty();
        assertThat(verdict.open()).isFalse();
    }

    @Test
    void aHostThatItselfWentBackFromTheWantedJarStillServes() {
        new HomeJars(home).asks("w", TWO.main());

        assertThat(check(ONE, new Wanted(TWO, true)).spare()).containsExactly("w");
    }

    @Test
    void anotherDistributionsJarServesButOneThatWasRolledBackDoesNot() throws IOException {
        assertThat(check(TWO, new Wanted(ONE, false)).spare()).containsExactly("w");

        Files.createFile(
                Files.createDirectories(home.resolve("data/deployer/jars")).resolve("bbbb1234.jar"));
        assertThat(check(TWO, new Wanted(ONE, false)).lacked()).containsOnlyKeys("w");
    }

    @Test
    void aHostThatLacksOnlyTheCanaryServes() {
        Wanted canary = new Wanted(new ServedVersions(ONE.main(), TWO.main(), "root:beta"), true);

        assertThat(check(ONE, canary).spare()).containsExactly("w");
    }

    @Test
    void aBundleThatIsMissingIsLackedUnlessItBelongsToAFeature() {
        Wanted wanted = new Wanted(ONE, true);

        assertThat(new Eligibility(new HomeJars(home))
                        .check(Map.of(), Map.of("w", wanted, "dev.hotloop.compose", wanted))
                        .lacked())
                .containsOnlyKeys("w");
    }

    private Eligibility.Verdict check(ServedVersions running, Wanted wanted) {
        return new Eligibility(new HomeJars(home)).check(Map.of("w", running), Map.of("w", wanted));
    }
}
