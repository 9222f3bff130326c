package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Selector.Subject;
import dev.hotloop.runtime.Selector.Term;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import dev.hotloop.runtime.internal.cluster.Tenancy;
import dev.hotloop.runtime.internal.topology.Endpoint;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps what one workspace reads and writes on a service cluster within its {@link Tenancy}. */
record Confinement(Remote remote, ServiceCluster service, Tenancy tenancy) {
    private static final Kind<Untyped> NAMESPACE =
            new Kind<>("", "v1", "Namespace", "namespaces", false, "", Untyped.class);
    private static final String MANAGER = "hotloop";
    private static final Map<String, List<String>> MARKS = Map.of(
            "labels", List.of(Tenancy.INSTALLATION, Tenancy.TENANT, Tenancy.OWNER_UID),
            "annotations", List.of(Tenancy.OWNER));

    /** A copy of the document with its real namespace and the tenant's labels, whatever it said. */
    ObjectNode place(ObjectNode document) {
        ObjectNode placed = document.deepCopy();
        ObjectNode metadata = placed.withObjectProperty("metadata");
        metadata.put("namespace", tenancy.namespace(metadata.path("namespace").asString("")));
        labels().forEach(metadata.withObjectProperty("labels")::put);
        return placed;
    }

    /** A copy of the edited object with the marks that it had. Without them it would be neither watched nor collected. */
    ObjectNode keepMarks(JsonNode before, ObjectNode edited) {
        ObjectNode kept = edited.deepCopy();
        ObjectNode metadata = kept.withObjectProperty("metadata");
        MARKS.forEach((field, keys) -> {
            for (String key : keys) {
                JsonNode value = before.path("metadata").path(field).get(key);
                if (value != null) {
                    metadata.withObjectProperty(field).set(key, value);
                } else if (metadata.get(field) instanceof ObjectNode entries) {
                    entries.remove(key);
                }
            }
        });
        return kept;
    }

    /** The same question about this tenant's objects alone. */
    Selector confine(Selector selector) {
        return new Selector(selector.terms().stream().map(this::translate).toList()).and(Selector.labels(labels()));
    }

    /**
     * Makes the namespace exist, and say where its workspace is served. It is the caller's write, so it is fenced and
     * planned like any other.
     */
    void applyNamespace(String namespace) {
        Session caller = remote.session();
        Workspace bound = remote.clients().topology.directory().inCluster(tenancy.workspace());
        Endpoint endpoint = bound == null ? null : bound.endpoints().get(caller.export());
        if (endpoint == null) {
            throw new ApiException.NotBound("The workspace " + remote.workspace() + " no longer binds the export "
                    + caller.export() + ", so nothing is made for it on " + service.name() + ".");
        }
        Session session = new Session(MANAGER, "", caller.cached(), Rights.ALL, caller.writer(), "");
        Remote namespaces = Locator.onServiceCluster(
                remote.clients(), session, ServiceCluster.NAMESPACES, tenancy, remote.workspace());
        Name name = Name.of(NAMESPACE, "", tenancy.namespace(namespace)).checked();
        Stored stored = namespaces.get(name.in(namespaces));
        if (stored != null
                && endpoint.url().equals(stored.annotation(Tenancy.ENDPOINT))
                && remote.workspace().equals(stored.annotation(Tenancy.PATH))
                && service.installation().id().equals(stored.label(Tenancy.INSTALLATION))) {
            return;
        }
        ObjectNode wanted = Json.object();
        wanted.withObject("/metadata/annotations")
                .put(Tenancy.PATH, remote.workspace())
                .put(Tenancy.ENDPOINT, endpoint.url())
                .put(Tenancy.SIGNATURE, service.installation().sign(tenancy, endpoint.url()));
        new Applier(new Update(namespaces, NAMESPACE, name.in(namespaces), null, Part.MAIN), MANAGER)
                .apply(name.document(wanted, labels()), true);
    }

    private Map<String, String> labels() {
        return Map.of(Tenancy.INSTALLATION, service.installation().id(), Tenancy.TENANT, tenancy.prefix());
    }

    private Term translate(Term term) {
        if (term.subject() == Subject.CONTROLLER) {
            return new Term(Subject.LABEL, Tenancy.OWNER_UID, term.negated(), term.values());
        }
        return term.subject() == Subject.FIELD && term.key().equals("metadata.namespace")
                ? new Term(
                        term.subject(),
                        term.key(),
                        term.negated(),
                        term.values().stream().map(tenancy::namespace).toList())
                : term;
    }
}
