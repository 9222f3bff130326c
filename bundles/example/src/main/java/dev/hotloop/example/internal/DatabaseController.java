package dev.hotloop.example.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Condition;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Selector;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.osgi.service.component.annotations.Component;

@Component
public class DatabaseController implements Controller<Database> {
    private static final Map<String, String> OURS = Map.of("app.kubernetes.io/managed-by", "database");

    // Values go in unescaped, so they must not be free text.
    private static final String SERVICE = """
            {"metadata": {"namespace": "%1$s", "name": "%2$s"},
             "spec": {"clusterIP": "None", "selector": {"app": "%2$s"}, "ports": [{"port": 5432}]}}""";

    private static final String SERVER = """
            {"metadata": {"namespace": "%1$s", "name": "%2$s"},
             "spec": {
              "serviceName": "%2$s", "selector": {"matchLabels": {"app": "%2$s"}},
              "persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Delete"},
              "volumeClaimTemplates": [{"metadata": {"name": "data"},
                "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}],
              "template": {"metadata": {"labels": {"app": "%2$s"}}, "spec": {"containers": [{
                "name": "postgres", "image": "postgres:18", "resources": {"limits": {"memory": "%3$sMi"}},
                "envFrom": [{"secretRef": {"name": "%2$s"}}], "readinessProbe": {"tcpSocket": {"port": 5432}},
                "volumeMounts": [{"name": "data", "mountPath": "/var/lib/postgresql"}]}]}}}}""";

    @Override
    public Definition<Database> define() {
        return Definition.of("database", Database.class)
                .owns(Secret.class)
                .selects(Secret.class, Selector.labels(OURS))
                .ownsOn("fleet", Secret.class)
                .ownsOn("fleet", Service.class)
                .ownsOn("fleet", StatefulSet.class)
                .onError(DatabaseController::failed)
                .plannable();
    }

    @Override
    public Result reconcile(Request request, Database db, Client client) {
        Client fleet = client.on("fleet");
        String namespace = request.namespace();
        // The UID is fit for any name, and keeps a new Database away from the disk of a deleted namesake.
        String name = "db-" + db.metadata().uid();

        String password = fleet.get(Secret.class, namespace, name)
                .map(stored ->
                        new String(Base64.getDecoder().decode(stored.getData().get("POSTGRES_PASSWORD")), UTF_8))
                .orElseGet(() -> UUID.randomUUID().toString());
        fleet.applyChild(db, secret(namespace, name, Map.of("POSTGRES_PASSWORD", password)));
        Service service = fleet.applyChild(db, read(Service.class, SERVICE.formatted(namespace, name)));
        int memory = db.spec().memoryMiB();
        StatefulSet server = fleet.applyChild(db, read(StatefulSet.class, SERVER.formatted(namespace, name, memory)));

        String host = name + "." + service.getMetadata().getNamespace() + ".svc";
        client.applyChild(
                db, secret(namespace, db.name(), Map.of("host", host, "user", "postgres", "password", password)));

        boolean up =
                server.getStatus() != null && Objects.equals(server.getStatus().getReadyReplicas(), 1);
        Condition ready = Condition.of("Ready", up, up ? "Running" : "Starting", "");
        if (Condition.find(db, "Ready")
                .filter(last -> last.reason().equals(ready.reason()))
                .isEmpty()) {
            client.event(db).normal(ready.reason(), "The address and password are in the Secret " + db.name());
        }
        client.setCondition(db, ready);
        return Result.done();
    }

    /** Most errors are about the provider's own cluster, which is no tenant's business. */
    private static void failed(Database db, Exception error, Client client) {
        String message = error instanceof ApiException.Exists ? "A Secret has this name already" : "It is tried again";
        client.setCondition(db, Condition.of("Ready", false, "Failed", message));
        client.event(db).warning("Failed", message);
    }

    private static Secret secret(String namespace, String name, Map<String, String> data) {
        return new SecretBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .withLabels(OURS)
                .endMetadata()
                .withStringData(data)
                .build();
    }

    private static <T> T read(Class<T> kind, String json) {
        return Json.read(Json.parse(json), kind);
    }
}
