package dev.hotloop.runtime.internal.webhook;

import static dev.hotloop.runtime.internal.webhook.Reviews.DEFAULT;
import static dev.hotloop.runtime.internal.webhook.Reviews.VALIDATE;
import static dev.hotloop.runtime.internal.webhook.Reviews.json;
import static dev.hotloop.runtime.internal.webhook.Reviews.pot;
import static dev.hotloop.runtime.internal.webhook.Reviews.verdict;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.AdmissionRequest;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Defaulter;
import dev.hotloop.runtime.DeleteValidator;
import dev.hotloop.runtime.DeniedException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Validator;
import dev.hotloop.runtime.internal.webhook.Reviews.Plant;
import dev.hotloop.runtime.internal.webhook.Reviews.Pot;
import dev.hotloop.runtime.internal.webhook.Reviews.Spec;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What one version's webhooks make of a review. */
class AnswersTest {
    @AutoClose
    final Reviews reviews = new Reviews(Duration.ofMinutes(1));

    record PotDefaulter(UnaryOperator<Spec> change) implements Defaulter<Pot> {
        @Override
        public Pot applyDefaults(AdmissionRequest<Pot> request, Pot pot, Client client) {
            return new Pot(pot.metadata(), change.apply(pot.spec()));
        }
    }

    abstract static class Keeper<T> implements DeleteValidator<T> {
        @Override
        public void validateDelete(AdmissionRequest<T> request, T object, Client client) {
            throw new DeniedException("kept");
        }
    }

    @Test
    void aValidatorSeesTheRequestAndItsWarningsGoWithItsRefusal() {
        reviews.validate(1, (request, pot) -> {
            request.warn("two\nlines");
            throw new DeniedException(List.of(
                            request.operation(),
                            request.oldObject().orElseThrow().spec().size(),
                            pot.spec().size(),
                            request.workspace(),
                            request.cluster(),
                            request.user(),
                            request.dryRun())
                    .toString());
        });

        var answer = reviews.ask(VALIDATE, pot("a", "{'size': 1}"), pot("forged", "{'size': 2}"));

        assertThat(verdict(answer))
                .isEqualTo("400 [UPDATE, 1, 2, root:a, a, User[name=ada, groups=[staff], extra={scope=[all]}], true]");
        assertThat(answer.join().path("warnings")).isEqualTo(json("['two lines']"));
        assertThat(answer.join().path("uid").asString()).isEqualTo("u1");
    }

    @Test
    void defaultersRunInTheOrderOfTheirNamesAndPatchOnlyWhatTheyChange() {
        reviews.register(
                1, "b", new PotDefaulter(spec -> new Spec(spec.size(), spec.colour() + "dish", spec.plants())));
        reviews.register(
                1,
                "a",
                new PotDefaulter(spec -> new Spec(
                        spec.size(),
                        "red",
                        spec.plants().stream()
                                .map(plant -> new Plant(plant.name(), Objects.requireNonNullElse(plant.soil(), "peat")))
                                .toList())));

        JsonNode response = reviews.ask(
                        DEFAULT, null, pot("a", "{'new': 1.50, 'plants': [{'name': 'fern', 'age': 3}]}"))
                .join();

        assertThat(Json.parse(Base64.getDecoder().decode(response.path("patch").asString())))
                .containsExactlyInAnyOrder(
                        json("{'op': 'add', 'path': '/spec/colour', 'value': 'reddish'}"),
                        json("{'op': 'add', 'path': '/spec/plants/0/soil', 'value': 'peat'}"));
    }

    @Test
    void aDefaulterThatChangesNothingSendsNoPatch() {
        reviews.register(1, "same", new PotDefaulter(spec -> spec));

        assertThat(reviews.ask(DEFAULT, null, pot("a", "{'plants': []}")).join())
                .isEqualTo(json("{'allowed': true, 'uid': 'u1'}"));
    }

    @Test
    void anObjectThatDoesNotFitIsRefusedByItsFieldAndCanBeRepaired() {
        reviews.validate(1, (request, pot) -> assertThat(request.oldObject()).isEmpty());
        ObjectNode unfit = pot("a", "{'plants': [{'name': {}}]}");

        assertThat(verdict(reviews.ask(VALIDATE, null, unfit)))
                .startsWith("400 The Pot cannot be read at spec.plants[0].name: ");
        assertThat(verdict(reviews.ask(VALIDATE, unfit, pot("a", "{}")))).isEqualTo("allowed");
        assertThat(verdict(reviews.ask(VALIDATE, null, pot("a", "{}").put("apiVersion", "test.dev/v2"))))
                .startsWith("400 This webhook takes only a Pot of test.dev/v1.");
    }

    @Test
    void anObjectWhoseContentWasNotConvertedIsNotTakenForAnEmptyOne() {
        reviews.validate(1, (request, pot) -> assertThat(request.oldObject()).isEmpty());
        reviews.register(1, "defaulter", new PotDefaulter(spec -> new Spec(1, "red", List.of())));
        ObjectNode blank = pot("a", "null");
        blank.withObject("/metadata/annotations").put("hotloop.dev/unconverted", "no such size");

        for (String path : List.of(VALIDATE, DEFAULT)) {
            assertThat(verdict(reviews.ask(path, null, blank)))
                    .startsWith("400 ")
                    .endsWith("no such size");
        }
        assertThat(verdict(reviews.ask(VALIDATE, blank, pot("a", "{}")))).isEqualTo("allowed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'finalizers': []}",
                "{'finalizers': ['a', 'b']}",
                "{'ownerReferences': []}",
                "{'managedFields': [{'manager': 'migration'}]}",
                "{'labels': {'claimed.internal.apis.kcp.io/abc': 'def'}}"
            })
    void bookkeepingPassesEvenIfTheObjectBreaksARule(String metadata) {
        reviews.validate(1, AnswersTest::deny);

        assertThat(afterChanging(metadata)).isEqualTo("allowed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'finalizers': [], 'labels': {'tier': 'gold'}}",
                "{'annotations': {'note': 'x'}}",
                "{'ownerReferences': [{'uid': 'another'}]}"
            })
    void anythingElseIsCheckedEvenWhileTheObjectIsBeingDeleted(String metadata) {
        reviews.validate(1, AnswersTest::deny);

        assertThat(afterChanging(metadata)).isEqualTo("400 no");
    }

    @Test
    void deletesGoOnlyToThoseWhoAskAndOnlyOnce() {
        ObjectNode pot = pot("a", "{}");
        reviews.validate(1, AnswersTest::deny);
        assertThat(verdict(reviews.ask(VALIDATE, pot, null))).isEqualTo("allowed");

        reviews.register(1, "keeper", new Keeper<Pot>() {});
        assertThat(verdict(reviews.ask(VALIDATE, pot, null))).isEqualTo("400 kept");
        assertThat(verdict(reviews.ask(VALIDATE, null, pot))).isEqualTo("400 no");

        pot.withObjectProperty("metadata").put("deletionTimestamp", "2030-01-01T00:00:00Z");
        assertThat(verdict(reviews.ask(VALIDATE, pot, null))).isEqualTo("allowed");
    }

    @Test
    void aTenantIsNotToldWhatAnExceptionSays() {
        reviews.validate(1, (request, pot) -> {
            throw new StackOverflowError("password");
        });

        assertThat(verdict(reviews.create("a")))
                .isEqualTo("500 The webhook failed with StackOverflowError. The provider's log has the details.");
    }

    @Test
    void aPathWithoutAWebhookIsRefused() {
        assertThat(verdict(reviews.create("a"))).startsWith("503 No bundle has a webhook at " + VALIDATE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "[]",
                "{'apiVersion': 'admission.k8s.io/v1', 'kind': 'AdmissionReview'}",
                "{'apiVersion': 'apiextensions.k8s.io/v1', 'kind': 'ConversionReview', 'request': {'uid': 'u'}}"
            })
    void whatIsNoReviewFails(String body) {
        assertThatThrownBy(
                        reviews.service.review(VALIDATE, body.replace('\'', '"').getBytes(UTF_8))::join)
                .hasCauseInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aWebhookMustNameAKindOfAnExport() {
        Validator<Pot> lambda = (request, pot, client) -> {};

        assertThatThrownBy(() -> WebhookServices.webhooksOf(lambda)).hasMessageContaining("does not name its kind");
        assertThatThrownBy(() -> WebhookServices.webhooksOf(new Keeper<ConfigMap>() {}))
                .hasMessageContaining("Only an @ApiKind can have a webhook");
    }

    @Test
    void aTenantWhoseCallsHangFillsOnlyItsOwnQueue() {
        CountDownLatch gate = new CountDownLatch(1);
        reviews.validate(1, (request, pot) -> {
            if (request.cluster().equals("slow")) {
                gate.await();
            }
        });
        List<CompletableFuture<JsonNode>> hanging = new ArrayList<>();
        for (int i = 0; i < Calls.HELD_PER_TENANT; i++) {
            hanging.add(reviews.create("slow"));
        }

        assertThat(verdict(reviews.create("slow"))).startsWith("429 ");
        assertThat(verdict(reviews.create("quick"))).isEqualTo("allowed");
        assertThat(hanging).noneMatch(CompletableFuture::isDone);

        gate.countDown();
        assertThat(hanging).extracting(Reviews::verdict).containsOnly("allowed");
    }

    @Test
    void aLateAnswerIsARefusalEvenIfTheCodeIgnoresItsInterrupt() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        try (Reviews hasty = new Reviews(Duration.ofMillis(50))) {
            hasty.validate(1, (request, pot) -> gate.join());

            assertThat(verdict(hasty.create("a"))).startsWith("504 ");
        } finally {
            gate.complete(null);
        }
    }

    @Test
    void anInterruptReachesTheBundlesCodeAndIsNoAdmission() {
        Thread caller = Thread.currentThread();

        Throwable failure = Calls.isolated(job -> new Thread(job).start(), () -> {
            caller.interrupt();
            return new CompletableFuture<>().get();
        });

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).isInstanceOf(InterruptedException.class);
    }

    private String afterChanging(String metadata) {
        ObjectNode old = pot("a", "{}");
        old.withObjectProperty("metadata")
                .setAll(
                        (ObjectNode)
                                json(
                                        "{'deletionTimestamp': '2030-01-01T00:00:00Z', 'finalizers': ['a'], 'ownerReferences': [{'uid': 'o'}]}"));
        ObjectNode changed = old.deepCopy();
        changed.withObjectProperty("metadata").setAll((ObjectNode) json(metadata));
        return verdict(reviews.ask(VALIDATE, old, changed));
    }

    private static void deny(AdmissionRequest<Pot> request, Pot pot) {
        throw new DeniedException("no");
    }
}
