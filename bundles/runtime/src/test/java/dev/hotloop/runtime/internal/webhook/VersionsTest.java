package dev.hotloop.runtime.internal.webhook;

import static dev.hotloop.runtime.internal.dispatch.FakeHost.bundle;
import static dev.hotloop.runtime.internal.webhook.Reviews.verdict;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.DeniedException;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Readiness;
import dev.hotloop.runtime.admin.Trial;
import dev.hotloop.runtime.internal.dispatch.FakeHost;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.lifecycle.Registry;
import dev.hotloop.runtime.internal.lifecycle.ServedVersions;
import dev.hotloop.runtime.internal.lifecycle.WebhookTrial;
import dev.hotloop.runtime.internal.routing.Policy;
import dev.hotloop.runtime.internal.webhook.Reviews.PotValidator;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Which version of a bundle answers. */
@Timeout(60)
class VersionsTest {
    @AutoClose
    final Reviews reviews = new Reviews(Duration.ofMinutes(1));

    final Registry registry = reviews.host.registry;
    final Semaphore trialChanged = new Semaphore(0);

    @Test
    void theAnswerFollowsACanaryItsPromotionAndARollbackWithNoController() {
        naming(1);
        naming(2);
        assertAnswers("400 v1", "400 v1");

        registry.serve(bundle(2), Workspaces.matching("root:a"));
        assertAnswers("400 v2", "400 v1");
        assertThat(registry.servedVersions()).containsEntry("test.shop", new ServedVersions("v1", "v2", "root:a"));

        registry.serve(bundle(2), Workspaces.ALL);
        assertAnswers("400 v2", "400 v2");

        registry.serve(bundle(1), Workspaces.ALL);
        assertAnswers("400 v1", "400 v1");
    }

    @Test
    void aHostAnswersWhileItsControllerIsDisabledAndWhileItStandsBy() {
        reviews.host.register(1, FakeHost.widgets());
        naming(1);

        reviews.host.disable(Workspaces.ALL);
        assertAnswers("400 v1", "400 v1");

        registry.apply(Policy.UNDECIDED);
        assertAnswers("400 v1", "400 v1");
    }

    @Test
    void theAnswerDoesNotWaitForAHandOver() throws Exception {
        CompletableFuture<String> during = new CompletableFuture<>();
        reviews.host.register(1, FakeHost.widgets().onHandOver(lost -> {
            during.complete(verdict(reviews.create("a")));
        }));
        naming(1);
        naming(2);

        registry.serve(bundle(2), Workspaces.ALL);

        assertThat(during.get()).isEqualTo("400 v2");
    }

    @Test
    void aCallInFlightEndsOnTheOldVersionBeforeThatIsDeactivated() throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch gate = new CountDownLatch(1);
        Registration old = reviews.validate(1, (request, pot) -> {
            entered.countDown();
            gate.await();
            reviews.host.log.add("call ended");
        });
        naming(2);
        var inFlight = reviews.create("a");
        entered.await();

        registry.serve(bundle(2), Workspaces.ALL);
        var closed = CompletableFuture.runAsync(old::close).thenRun(() -> reviews.host.log.add("deactivated"));
        assertAnswers("400 v2", "400 v2");
        gate.countDown();

        assertThat(verdict(inFlight)).isEqualTo("allowed");
        closed.join();
        reviews.host.expect("call ended", "deactivated");
    }

    @Test
    void aCanarysNewRuleDoesNotReachTheOtherWorkspaces() {
        reviews.host.register(1, FakeHost.widgets());
        naming(2);
        registry.serve(bundle(2), Workspaces.matching("root:a"));

        assertAnswers("400 v2", "allowed");
    }

    @Test
    void aReviewWaitsForAVersionToStartAllItsWebhooks() {
        reviews.table.declare(1, "test.shop", Set.of("lenient", "validator"), () -> true);
        reviews.register(1, "lenient", new PotValidator((request, pot) -> {}));
        assertThat(reviews.table.readiness()).extracting(Readiness::phase).containsExactly(Readiness.Phase.WAITING);
        assertThat(reviews.table.problems()).containsExactly("shop/webhooks: Its component validator has not started.");
        var early = reviews.create("a");

        naming(1);
        reviews.service.changed();

        assertThat(verdict(early)).isEqualTo("400 v1");
        assertThat(reviews.table.problems()).isEmpty();
    }

    @Test
    void aVersionThatIsStoppedOrHasNotStartedAdmitsNothing() {
        try (Reviews hasty = new Reviews(Duration.ofMillis(100))) {
            Registration main = hasty.validate(1, (request, pot) -> {});
            hasty.table.declare(2, "test.shop", Set.of("validator"), () -> false);
            hasty.host.registry.serve(bundle(2), Workspaces.matching("root:a"));
            assertThat(verdict(hasty.create("a"))).matches("50[34] .*");

            main.close();
            assertThat(verdict(hasty.create("b"))).matches("50[34] .*");
            assertThat(hasty.service.paths()).isEmpty();
        }
    }

    @Test
    void everyBundleWithAWebhookForTheKindMustAdmit() {
        reviews.validate(1, (request, pot) -> {});
        Origin policy = new Origin(2, "test.z", "v1", bundle(2).rights());
        reviews.table.register(policy, "z", null, WebhookServices.webhooksOf(new PotValidator((request, pot) -> {
            throw new DeniedException("policy");
        })));

        assertAnswers("400 policy", "400 policy");
    }

    @Test
    void aVersionWhoseWebhookThrowsWhereTheEarlierDoesNotIsRolledBack() throws Exception {
        naming(1);
        reviews.validate(2, (request, pot) -> {
            throw new IllegalStateException("cracked");
        });
        try (Trial trial = registry.startTrial(bundle(2), options(), trialChanged::release)) {
            trial.allow(1);
            await(trial, Trial.Status::settled);

            assertAnswers(
                    "500 The webhook failed with IllegalStateException. The provider's log has the details.",
                    "500 The webhook failed with IllegalStateException. The provider's log has the details.");

            await(trial, status -> status.failure() != null);
            assertThat(trial.status().failure().reason()).contains("its webhook validator failed in root:", "cracked");
            assertAnswers("400 v1", "400 v1");
        }
    }

    @Test
    void oneTenantAmongManyCannotCauseARollback() {
        naming(1);
        naming(2);
        try (Trial trial = registry.startTrial(bundle(2), options(), trialChanged::release)) {
            WebhookTrial webhooks = registry.webhookTrial(bundle(2));
            List.of("a", "b", "c").forEach(webhooks::asked);
            for (int i = 0; i < 10; i++) {
                webhooks.failedAlone("a", "it broke");
            }
            assertThat(webhooks.failure()).isNull();

            webhooks.failedAlone("b", "it broke");
            assertThat(webhooks.failure().serving()).isEqualTo(1);
        }
    }

    private static Trial.Options options() {
        return new Trial.Options(2, List.of(1L), Workspaces.ALL, false, false, 2, 50, Duration.ofMinutes(1));
    }

    private void await(Trial trial, Predicate<Trial.Status> condition) throws InterruptedException {
        while (!condition.test(trial.status())) {
            trialChanged.acquire();
        }
    }

    /** Registers a validator that refuses everything with the name of its version. */
    private void naming(long bundleId) {
        reviews.validate(bundleId, (request, pot) -> {
            throw new DeniedException("v" + bundleId);
        });
    }

    private void assertAnswers(String inA, String inB) {
        assertThat(List.of(verdict(reviews.create("a")), verdict(reviews.create("b"))))
                .containsExactly(inA, inB);
    }
}
