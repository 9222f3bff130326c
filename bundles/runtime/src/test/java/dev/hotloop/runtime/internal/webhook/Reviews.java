package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.AdmissionRequest;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Validator;
import dev.hotloop.runtime.internal.dispatch.FakeHost;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.support.ChangeNotifier;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The real service over a {@link FakeHost}. The logical cluster {@code a} has the path {@code root:a}. */
final class Reviews implements AutoCloseable, Tenants {
    static final String VALIDATE = "/validate/test.dev/v1/pots";
    static final String DEFAULT = "/default/test.dev/v1/pots";

    @ApiKind(group = "test.dev", version = "v1", plural = "pots", export = "pots")
    record Pot(Meta metadata, Spec spec) {}

    record Spec(int size, String colour, List<Plant> plants) {}

    record Plant(String name, String soil) {}

    interface Check {
        void of(AdmissionRequest<Pot> request, Pot pot) throws Exception;
    }

    record PotValidator(Check check) implements Validator<Pot> {
        @Override
        public void validate(AdmissionRequest<Pot> request, Pot pot, Client client) throws Exception {
            check.of(request, pot);
        }
    }

    final FakeHost host = new FakeHost();
    final WebhookTable table;
    final WebhookService service;
    private final ChangeNotifier notifier = new ChangeNotifier();

    Reviews(Duration deadline) {
        table = new WebhookTable(host.registry, deadline);
        service = new WebhookService(table, host.registry, this, host.observers, notifier, deadline);
    }

    Registration register(long bundleId, String component, Object webhook) {
        return table.register(FakeHost.bundle(bundleId), component, null, WebhookServices.webhooksOf(webhook));
    }

    Registration validate(long bundleId, Check check) {
        return register(bundleId, "validator", new PotValidator(check));
    }

    /** @param spec JSON with single quotes */
    static ObjectNode pot(String cluster, String spec) {
        return (ObjectNode) json("{'apiVersion': 'test.dev/v1', 'kind': 'Pot', 'spec': " + spec
                + ", 'metadata': {'name': 'p', 'annotations': {'kcp.io/cluster': '" + cluster + "'}}}");
    }

    static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    CompletableFuture<JsonNode> create(String cluster) {
        return ask(VALIDATE, null, pot(cluster, "{'size': 1}"));
    }

    /** @return the response */
    CompletableFuture<JsonNode> ask(String path, JsonNode old, JsonNode object) {
        ObjectNode review = (ObjectNode) json("{'apiVersion': 'admission.k8s.io/v1', 'kind': 'AdmissionReview'}");
        review.putObject("request")
                .put("uid", "u1")
                .put("operation", old == null ? "CREATE" : object == null ? "DELETE" : "UPDATE")
                .put("dryRun", true)
                .set("userInfo", json("{'username': 'ada', 'groups': ['staff'], 'extra': {'scope': ['all']}}"))
                .set("object", object)
                .set("oldObject", old);
        return service.review(path, Json.bytes(review))
                .thenApply(bytes -> Json.parse(bytes).path("response"));
    }

    /** "allowed", or the code and message of the refusal. */
    static String verdict(CompletableFuture<JsonNode> answer) {
        JsonNode response = answer.join();
        return response.path("allowed").asBoolean()
                ? "allowed"
                : response.at("/status/code") + " "
                        + response.at("/status/message").asString();
    }

    @Override
    public String queueOf(Review review) {
        return review.annotatedCluster();
    }

    @Override
    public Tenant of(Review review, String export) {
        return new Tenant(review.annotatedCluster(), "root:" + review.annotatedCluster());
    }

    @Override
    public Client client(Origin origin, String export, Tenant tenant) {
        return (Client) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Client.class}, (proxy, method, none) -> tenant.path());
    }

    @Override
    public void close() {
        service.close();
        notifier.close();
        host.close();
    }
}
