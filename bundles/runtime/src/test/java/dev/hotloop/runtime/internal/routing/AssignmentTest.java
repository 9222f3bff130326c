package dev.hotloop.runtime.internal.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Workspaces;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AssignmentTest {
    static final VersionId OLD = new VersionId(1, 1);
    static final VersionId NEW = new VersionId(2, 2);
    static final Map<Long, Assignment.Candidate> BOTH = Map.of(
            1L, new Assignment.Candidate(OLD, path -> true),
            2L, new Assignment.Candidate(NEW, path -> !path.endsWith(":legacy")));
    static final Choice CANARY = new Choice(1, 2, Workspaces.matching("root:beta:*"));
    static final List<String> PATHS = List.of("root:shop", "root:beta:a", "root:beta:legacy", "root:legacy", "other");

    @Test
    void theCanaryGetsItsWorkspacesAndMainTheRest() {
        Assignment split = choosing(CANARY);

        assertThat(split.route("root:beta:a")).isEqualTo(new Route.To(NEW));
        assertThat(split.route("root:beta")).isEqualTo(new Route.To(OLD));
        assertThat(split.route("root:beta:legacy")).isEqualTo(Assignment.OUT_OF_SCOPE);
    }

    @Test
    void keysAreKeptWhileDisabledOrWithoutCodeButNotForOtherHosts() {
        Workspaces root = Workspaces.matching("root:*");
        Assignment disabled = new Assignment(BOTH, Choice.only(1), Workspaces.ALL, root, Share.ALL);
        Assignment standby = new Assignment(BOTH, Choice.only(1), Workspaces.ALL, root, Share.NONE);

        assertThat(disabled.route("root:shop")).isEqualTo(Assignment.DISABLED).isInstanceOf(Route.Held.class);
        assertThat(choosing(Choice.only(3)).route("root:shop"))
                .isEqualTo(Assignment.NO_CODE)
                .isInstanceOf(Route.Held.class);
        assertThat(disabled.route("other")).isEqualTo(Assignment.NOT_SERVED).isInstanceOf(Route.Elsewhere.class);
        assertThat(standby.route("root:shop")).isEqualTo(Assignment.OTHER_HOST).isInstanceOf(Route.Elsewhere.class);
    }

    @Test
    void anEarlierRegistrationOfTheSameBundleGetsNothing() {
        VersionId earlier = new VersionId(OLD.bundleId(), 0);

        assertThat(choosing(Choice.only(1)).routesTo(earlier, "root:shop")).isFalse();
        assertThat(choosing(Choice.only(1)).isChosen(earlier)).isFalse();
    }

    @Test
    void aTransitionHoldsOnlyTheWorkspacesThatChangeHands() {
        Transition change = new Transition(choosing(Choice.only(1)), choosing(CANARY));

        assertThat(change.route("root:beta:a")).isEqualTo(Transition.MOVING);
        assertThat(change.route("root:shop")).isEqualTo(new Route.To(OLD));
        assertThat(PATHS).filteredOn(path -> change.gains(NEW, path)).containsExactly("root:beta:a");
        assertThat(PATHS)
                .filteredOn(path -> change.loses(OLD, path))
                .containsExactly("root:beta:a", "root:beta:legacy");
    }

    @Test
    void becomingTheCanaryAndThenMainAreBothPromotions() {
        assertThat(new Transition(choosing(Choice.only(1)), choosing(CANARY)).promotes(NEW))
                .isTrue();
        assertThat(new Transition(choosing(CANARY), choosing(Choice.only(2))).promotes(NEW))
                .isTrue();
        assertThat(new Transition(choosing(CANARY), choosing(Choice.only(1))).promotes(OLD))
                .isFalse();
    }

    @Test
    void noTransitionMovesAWorkspaceWithoutSayingThatItMay() {
        List<Assignment> all = new ArrayList<>();
        for (var candidates : List.of(BOTH, Map.of(1L, BOTH.get(1L)), Map.of(2L, BOTH.get(2L)))) {
            for (Choice choice : List.of(Choice.NONE, Choice.only(1), Choice.only(2), CANARY)) {
                for (String disabled : List.of("", "root:beta:*", "*")) {
                    for (Share share : List.of(
                            Share.ALL,
                            Share.NONE,
                            new Share(BigInteger.ONE.shiftLeft(128).subtract(BigInteger.ONE)))) {
                        all.add(new Assignment(
                                candidates, choice, Workspaces.matching(disabled), Workspaces.ALL, share));
                    }
                }
            }
        }
        List<Transition> changes = all.stream()
                .flatMap(from -> all.stream().map(to -> new Transition(from, to)))
                .toList();

        for (VersionId version : List.of(OLD, NEW)) {
            assertThat(changes)
                    .filteredOn(change -> PATHS.stream().anyMatch(path -> change.loses(version, path)))
                    .isNotEmpty()
                    .allMatch(change -> change.mayLose(version));
            assertThat(changes)
                    .filteredOn(change -> PATHS.stream().anyMatch(path -> change.gains(version, path)))
                    .isNotEmpty()
                    .allMatch(change -> change.mayGain(version));
        }
    }

    @Test
    void enablingOneControllerOfADisabledBundleLeavesTheOthersOff() {
        Disabled disabled = Disabled.NOTHING
                .withBundle("shop", Workspaces.ALL)
                .without("shop", List.of("orders", "stock"), List.of("orders"), Workspaces.ALL);

        assertThat(disabled.of("shop", "orders")).isEqualTo(Workspaces.NONE);
        assertThat(disabled.of("shop", "stock")).isEqualTo(Workspaces.ALL);
    }

    private static Assignment choosing(Choice choice) {
        return new Assignment(BOTH, choice, Workspaces.NONE, Workspaces.ALL, Share.ALL);
    }
}
