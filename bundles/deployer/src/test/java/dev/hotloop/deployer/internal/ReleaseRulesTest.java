package dev.hotloop.deployer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.deployer.internal.Release.Host;
import dev.hotloop.deployer.internal.Release.Phase;
import dev.hotloop.deployer.internal.Release.State;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class ReleaseRulesTest {
    private final Map<String, String> live = new HashMap<>(Map.of("a", "host-a", "b", "host-b"));
    private final ObjectNode stored = JsonMapper.shared().createObjectNode();
    private Instant now = Instant.EPOCH;

    @Test
    void noHostGetsAheadOfTheSlowestLiveOne() {
        apply("one", false);
        report("a", State.Fetched, 0);
        assertThat(read().status().phase()).isEqualTo(Phase.Pending);
        assertThat(ready()).isEqualTo("False Fetching Waiting for the host host-b.");

        report("b", State.Fetched, 0);
        report("a", State.Rolling, 0);
        assertThat(allowed()).as("until it has started everywhere").isZero();
        report("b", State.Rolling, 0);
        report("a", State.Rolling, 1);
        assertThat(allowed()).isEqualTo(1);
        report("b", State.Rolling, 1);
        assertThat(allowed()).isEqualTo(2);

        apply("one", true);
        report("a", State.Rolling, 2);
        assertThat(allowed()).isZero();
        assertThat(ready()).startsWith("False Paused");

        report("b", State.Rolling, 2);
        live.remove("b");
        report("a", State.Rolling, 2);
        apply("one", false);
        assertThat(allowed()).isEqualTo(3);
        report("a", State.Done, 3);
        assertThat(ready()).isEqualTo("True Released Every host runs the jar.");
    }

    @Test
    void aFailureOnProbationMakesTheEarlierJarCurrentAndStaysUntilTheSpecChanges() {
        rollOut("one", State.Done);
        rollOut("two", State.Probation);
        assertThat(read().status().current().sha256()).isEqualTo("two");

        report("b", State.Failed, 0);
        live.remove("b");
        report("a", State.Stopped, 0);
        assertThat(read().status().current().sha256()).isEqualTo("one");
        assertThat(ready()).isEqualTo("False Failed On the host host-b: it threw");

        apply("two", true);
        assertThat(read().status().phase()).isEqualTo(Phase.Pending);
    }

    @Test
    void aLaterHostsFailureDoesNotFailWhatWasReleased() {
        rollOut("one", State.Done);
        live.put("c", "host-c");

        report("c", State.Failed, 0);
        assertThat(ready()).startsWith("False");
        report("c", State.Done, 1);
        assertThat(ready()).startsWith("True");
    }

    @Test
    void aHostThatEndsInAWaveStartsTheWavesAgainAndTheThirdFailsTheRelease() {
        apply("one", false);
        for (int ended = 0; ended < 3; ended++) {
            assertThat(read().status().phase()).isEqualTo(Phase.Pending);
            assertThat(read().status().attempt()).isEqualTo(1 + ended);
            live.put("b", "host-b");
            live.keySet().forEach(host -> report(host, State.Fetched, 0));
            report("b", State.Rolling, 0);
            report("a", State.Rolling, 1);

            live.remove("b");
            assertThat(allowed()).isZero();
            report("a", State.Rolling, 1);
        }
        assertThat(ready()).startsWith("False Failed").contains("three times", "host-b in wave 1");
    }

    @Test
    void aHostThatEndsAfterItsPartOfAWaveStartsNothingAgain() {
        apply("one", false);
        live.keySet().forEach(host -> report(host, State.Fetched, 0));
        report("a", State.Rolling, 0);
        report("b", State.Rolling, 1);

        live.remove("b");
        report("a", State.Rolling, 1);

        assertThat(read().status().restarts()).isZero();
        assertThat(allowed()).isEqualTo(2);
    }

    private void rollOut(String sha256, State end) {
        apply(sha256, false);
        live.keySet().forEach(host -> report(host, State.Fetched, 0));
        live.keySet().forEach(host -> report(host, end, 3));
    }

    private void apply(String sha256, boolean paused) {
        stored.putObject("spec").put("sha256", sha256).put("paused", paused);
        stored.withObjectProperty("metadata")
                .put("generation", stored.at("/metadata/generation").asLong(0) + 1);
    }

    /** Also checks that the writes end: no host would then store anything else, however much later. */
    private void report(String host, State state, int wave) {
        Host own = new Host(live.get(host), host, "", state, wave, 3, state == State.Failed ? "it threw" : "");
        Release.Status next = ReleaseRules.next(read(), own, null, live, now);
        stored.set("status", JsonMapper.shared().valueToTree(next));
        now = now.plusSeconds(10);
        next.hosts()
                .forEach(any -> assertThat(ReleaseRules.next(read(), any, null, live, now))
                        .isEqualTo(next));
    }

    private Release read() {
        return ReleaseRules.begin(Release.of(stored));
    }

    private int allowed() {
        return ReleaseRules.allowedWave(read(), live);
    }

    private String ready() {
        Release.Condition ready = read().status().condition("Ready").orElseThrow();
        return ready.status() + " " + ready.reason() + " " + ready.message();
    }
}
