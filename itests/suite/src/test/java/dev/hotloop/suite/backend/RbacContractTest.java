package dev.hotloop.suite.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RbacContractTest extends Contract {
    private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1";
    private static final String ACCOUNTS = "/api/v1/namespaces/default/serviceaccounts";

    private final Api admin = stage.provider.api();
    private final String name = unique("x");
    private Api account;

    @BeforeEach
    void makeAServiceAccountWithATokenSecret() {
        admin.post(ACCOUNTS, core("ServiceAccount", name)).ok();
        admin.post(SECRETS, """
                {apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token,
                 metadata: {name: %s, annotations: {kubernetes.io/service-account.name: %1$s}}}""".formatted(name)).ok();
        eventually(() -> assertThat(text(admin.get(SECRETS + "/" + name).ok(), "/data/token"))
                .isNotEmpty());
        account = admin.as(new String(
                Base64.getDecoder().decode(text(admin.get(SECRETS + "/" + name).ok(), "/data/token")), UTF_8));
        awaitStatus(200, account, "/apis");
    }

    @Test
    void anAccountMayDoNothingUntilGrantedAndNothingOnceRevoked() {
        assertThat(text(account.get(SLICES).json(), "/message"))
                .contains("User \"system:serviceaccount:default:" + name + "\" cannot list");

        grant(admin, "", "{apiGroups: [apis.kcp.io], resources: [apiexportendpointslices], verbs: [list]}");
        awaitStatus(200, account, SLICES);
        assertThat(account.get(SLICES + "/things").status()).isEqualTo(403);

        admin.delete(RBAC + "/clusterrolebindings/" + name).ok();
        awaitStatus(403, account, SLICES);
    }

    @Test
    void aRoleHoldsInItsNamespaceOnly() {
        admin.post("/api/v1/namespaces", core("Namespace", name)).ok();
        grant(admin, "/namespaces/default", "{apiGroups: [''], resources: [configmaps], verbs: ['*']}");

        awaitStatus(200, account, CONFIG_MAPS);
        assertThat(account.post(CONFIG_MAPS, core("ConfigMap", name)).status()).isEqualTo(201);
        assertThat(account.get("/api/v1/namespaces/" + name + "/configmaps").status())
                .isEqualTo(403);
        assertThat(account.get("/api/v1/configmaps").status()).isEqualTo(403);
        assertThat(account.get(SECRETS).status()).isEqualTo(403);
    }

    @Test
    void aGrantToANamesakeInAnotherWorkspaceGivesNothing() {
        String all = "{apiGroups: ['*'], resources: ['*'], verbs: ['*']}";
        grant(stage.one.api(), "", all);
        grant(admin, "", all);
        awaitStatus(200, account, SECRETS);

        assertThat(account.at(stage.one.api().prefix()).get(SECRETS).status()).isIn(401, 403);
    }

    @Test
    void theVirtualWorkspaceAsksForTheSameVerbOnTheExportsContent() {
        Api everywhere = stage.everywhere().as(account.token());
        Api tenant = stage.virtual(stage.one).as(account.token());
        assertThat(everywhere.get(THINGS).status()).isEqualTo(403);

        grant(admin, "", content("things", "list, patch"));
        awaitStatus(200, everywhere, THINGS);
        stage.one.api().post(THINGS, thing(name)).ok();

        assertThat(tenant.force(THINGS + "/" + name, thing(name, "", "spec: {a: x}"))
                        .status())
                .isEqualTo(200);
        assertThat(tenant.force(THINGS + "/" + name + "-2", thing(name + "-2")).status())
                .as("an apply that creates")
                .isEqualTo(403);
        assertThat(tenant.delete(THINGS + "/" + name).status()).isEqualTo(403);
        assertThat(everywhere.get(API).status())
                .as("discovery, which counts as get")
                .isEqualTo(403);
    }

    @Test
    void theContentOfOneExportDoesNotOpenAnother() {
        admin.post(EXPORTS, Stage.export(name, "[]")).ok();
        grant(admin, "", content(name, "'*'"));

        awaitStatus(200, stage.virtual(name, "*").as(account.token()), BINDINGS);
        assertThat(stage.everywhere().as(account.token()).get(BINDINGS).status())
                .isEqualTo(403);
    }

    @Test
    void bindingNeedsTheVerbBindOnTheExport() {
        admin.post(EXPORTS, Stage.export(name, "[]")).ok();
        grant(admin, "", "{apiGroups: [apis.kcp.io], resources: [apibindings], verbs: ['*']}");
        awaitStatus(200, account, BINDINGS);
        assertThat(account.post(BINDINGS, stage.binding(name, "[]")).status()).isEqualTo(403);

        admin.merge(
                        RBAC + "/clusterroles/" + name,
                        "rules: [{apiGroups: [apis.kcp.io], resources: [apibindings, apiexports], verbs: [create, bind]}]")
                .ok();

        eventually(() -> account.post(BINDINGS, stage.binding(name, "[]")).ok());
    }

    @Test
    void aGrantReadsBackAsItWasWritten() {
        String rule = "{nonResourceURLs: [/], verbs: [access]}";
        grant(admin, "", rule);

        JsonNode binding = admin.get(RBAC + "/clusterrolebindings/" + name).ok();

        assertThat(admin.get(RBAC + "/clusterroles/" + name).ok().at("/rules/0"))
                .isEqualTo(Api.yaml(rule));
        assertThat(List.of("/kind", "/roleRef/kind", "/roleRef/name", "/subjects/0/namespace", "/metadata/namespace"))
                .map(field -> text(binding, field))
                .containsExactly("ClusterRoleBinding", "ClusterRole", name, "default", "");
        assertThat(names(admin.get(RBAC + "/rolebindings").ok())).doesNotContain(name);
    }

    @Test
    void aRequestedTokenWorksTooAndAMadeUpOneDoesNot() {
        JsonNode issued = admin.post(
                        ACCOUNTS + "/" + name + "/token",
                        "{apiVersion: authentication.k8s.io/v1, kind: TokenRequest, spec: {}}")
                .ok();

        assertThat(admin.as(text(issued, "/status/token")).get("/apis").status())
                .isEqualTo(200);
        assertThat(admin.as("made-up").get("/apis").status()).isEqualTo(401);
    }

    private static String content(String export, String verbs) {
        return "{apiGroups: [apis.kcp.io], resources: [apiexports/content], resourceNames: [%s], verbs: [%s]}"
                .formatted(export, verbs);
    }

    /** A role with one rule and its binding to the account: cluster-wide if {@code scope} is empty. */
    private void grant(Api workspace, String scope, String rule) {
        String kind = scope.isEmpty() ? "ClusterRole" : "Role";
        String collection = RBAC + scope + "/" + kind.toLowerCase(Locale.ROOT);
        String head = "apiVersion: rbac.authorization.k8s.io/v1, metadata: {name: " + name + "}, kind: " + kind;
        workspace
                .post(collection + "s", "{%s, rules: [%s]}".formatted(head, rule))
                .ok();
        workspace
                .force(collection + "bindings/" + name, """
                {%sBinding, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %s, name: %s},
                 subjects: [{kind: ServiceAccount, namespace: default, name: %3$s}]}""".formatted(head, kind, name))
                .ok();
    }
}
