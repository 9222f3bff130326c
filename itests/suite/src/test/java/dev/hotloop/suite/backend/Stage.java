package dev.hotloop.suite.backend;

import static dev.hotloop.suite.backend.Contract.BINDINGS;
import static dev.hotloop.suite.backend.Contract.EXPORTS;
import static dev.hotloop.suite.backend.Contract.GROUP;
import static dev.hotloop.suite.backend.Contract.SCHEMAS;
import static dev.hotloop.suite.backend.Contract.THINGS;
import static dev.hotloop.suite.backend.Contract.WORKSPACES;
import static dev.hotloop.suite.backend.Contract.eventually;
import static dev.hotloop.suite.backend.Contract.text;
import static dev.hotloop.suite.backend.Contract.unique;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One provider and two tenants, shared by the contract tests, and the means to make more. All lie under one workspace. */
final class Stage implements AutoCloseable {
    static final String THING = """
            {type: object, properties: {
              spec: {type: object, properties: {a: {type: string}, b: {type: string}, size: {type: integer, default: 1}}},
              status: {type: object, properties: {a: {type: string}, b: {type: string}}}}}""";
    private static final String CLAIMS = """
            [{resource: secrets, verbs: ['*'] %1$s},
             {resource: events, verbs: ['*'] %1$s},
             {resource: configmaps, verbs: [get, list, watch] %1$s}]""";

    /** A workspace, and direct access to it. */
    record Space(String path, String cluster, Api api) {
        String name() {
            return path.substring(path.lastIndexOf(':') + 1);
        }
    }

    final Space top;
    final Space provider;
    final Space one;
    final Space two;
    private final Space root;

    Stage(Api server) {
        root = new Space("root", "root", server.at("/clusters/root"));
        top = workspace(root, unique("contract"));
        provider = workspace();
        provider.api().post(SCHEMAS, schema("v1", "Thing", "Cluster", THING)).ok();
        provider.api().post(SCHEMAS, schema("v1", "Note", "Namespaced", THING)).ok();
        provider.api()
                .post(EXPORTS, export("things", CLAIMS.formatted(""), "v1.things", "v1.notes"))
                .ok();
        one = tenant();
        two = tenant();
    }

    Space workspace() {
        return workspace(top, unique("w"));
    }

    Space workspace(Space parent, String name) {
        eventually(() -> parent.api()
                .post(
                        WORKSPACES,
                        "{apiVersion: tenancy.kcp.io/v1alpha1, kind: Workspace, metadata: {name: %s}, spec: {type: {name: universal, path: root}}}"
                                .formatted(name))
                .ok());
        eventually(() -> assertThat(
                        text(parent.api().get(WORKSPACES + "/" + name).ok(), "/status/phase"))
                .isEqualTo("Ready"));
        String path = parent.path() + ":" + name;
        Api api = parent.api().at("/clusters/" + path);
        eventually(() -> api.get("/api/v1/namespaces/default").ok());
        return new Space(path, text(parent.api().get(WORKSPACES + "/" + name).ok(), "/spec/cluster"), api);
    }

    /** A fresh workspace that binds {@code things} and accepts its claims. */
    Space tenant() {
        Space tenant = workspace();
        bindThings(tenant, "Accepted");
        return tenant;
    }

    void bindThings(Space tenant, String state) {
        bind(tenant, "things", claims(state));
        eventually(() -> tenant.api().get(THINGS).ok());
        eventually(() -> virtual(tenant).get(THINGS).ok());
    }

    static String claims(String state) {
        return CLAIMS.formatted(", selector: {matchAll: true}, state: " + state);
    }

    void bind(Space tenant, String export, String claims) {
        eventually(() -> tenant.api().post(BINDINGS, binding(export, claims)).ok());
        eventually(() -> assertThat(
                        text(tenant.api().get(BINDINGS + "/" + export).ok(), "/status/phase"))
                .isEqualTo("Bound"));
    }

    String binding(String export, String claims) {
        return """
                {apiVersion: apis.kcp.io/v1alpha2, kind: APIBinding, metadata: {name: %s},
                 spec: {reference: {export: {path: '%s', name: %1$s}}, permissionClaims: %s}}""".formatted(export, provider.path(), claims);
    }

    /** The virtual workspace of {@code things}, for one tenant. */
    Api virtual(Space tenant) {
        return virtual("things", tenant.cluster());
    }

    Api everywhere() {
        return virtual("things", "*");
    }

    Api virtual(String export, String cluster) {
        return root.api().at("/services/apiexport/" + provider.cluster() + "/" + export + "/clusters/" + cluster);
    }

    static String schema(String prefix, String kind, String scope, String openApi) {
        return """
                {apiVersion: apis.kcp.io/v1alpha1, kind: APIResourceSchema, metadata: {name: %1$s.%3$ss.%4$s},
                 spec: {group: %4$s, scope: %5$s, names: {kind: %2$s, listKind: %2$sList, singular: %3$s, plural: %3$ss},
                   versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: %6$s}]}}""".formatted(prefix, kind, kind.toLowerCase(Locale.ROOT), GROUP, scope, openApi);
    }

    /** Each schema is given as its prefix and plural, such as {@code v1.things}. */
    static String export(String name, String claims, String... schemas) {
        List<String> resources = Stream.of(schemas)
                .map(schema -> "{group: %s, name: %s, schema: %s.%1$s, storage: {crd: {}}}"
                        .formatted(GROUP, schema.substring(schema.indexOf('.') + 1), schema))
                .toList();
        return "{apiVersion: apis.kcp.io/v1alpha2, kind: APIExport, metadata: {name: %s}, spec: {resources: %s, permissionClaims: %s}}"
                .formatted(name, resources, claims);
    }

    @Override
    public void close() {
        root.api().delete(WORKSPACES + "/" + top.name()).ok();
    }
}
