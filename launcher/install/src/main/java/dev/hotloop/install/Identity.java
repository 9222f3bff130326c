package dev.hotloop.install;

import dev.hotloop.manifests.Declaration;
import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Manifests;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The service account that a host runs as. The {@link Ledger} keeps the rules of its ClusterRole, so that installing one jar
 * takes nothing away from the others.
 */
record Identity(Store provider) {
    private static final String NAME = "hotloop";
    private static final String NAMESPACE = "default";
    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final List<String> READ = List.of("get", "list", "watch");

    private static final List<String> READ_WRITE =
            List.of("get", "list", "watch", "create", "update", "patch", "delete");

    static List<ObjectNode> forExports(Collection<String> exports) {
        return documents(exportRules(exports));
    }

    static List<ObjectNode> forJars(Manifests manifests, boolean kcp) {
        return documents(Stream.concat(
                        rules(List.of(), kcp).stream(),
                        manifests.declarations().stream().flatMap(jar -> rules(jar, kcp).stream()))
                .distinct()
                .toList());
    }

    private static List<ObjectNode> rules(Declaration jar, boolean kcp) {
        List<Export> exports = Stream.concat(jar.exports().stream(), jar.uses().stream())
                .filter(use -> !use.name().contains(":"))
                .toList();
        List<ObjectNode> rules = new ArrayList<>(exports.isEmpty() ? List.of() : rules(exports, kcp));
        for (Export use : kcp ? jar.uses() : List.<Export>of()) {
            String[] phaseAndType = use.name().split(":", 2);
            if (phaseAndType.length == 2) {
                rules.addAll(workspaceTypeRules(phaseAndType[0], phaseAndType[1]));
            }
        }
        return rules.stream().distinct().toList();
    }

    /** The host finds the virtual workspace in the type's status, and is let in by a verb on the type. */
    private static List<ObjectNode> workspaceTypeRules(String phase, String type) {
        List<String> types = List.of("workspacetypes");
        ObjectNode entry =
                rule("tenancy.kcp.io", types, List.of(phase.equals("initializing") ? "initialize" : "terminate"));
        entry.putArray("resourceNames").add(type);
        return List.of(rule("tenancy.kcp.io", types, READ), entry);
    }

    private static List<ObjectNode> rules(List<Export> exports, boolean kcp) {
        return kcp
                ? exportRules(exports.stream()
                        .map(Export::name)
                        .filter(name -> !name.isEmpty())
                        .toList())
                : crdRules(exports);
    }

    /** On kcp the host needs no right in any tenant's workspace: it works through the exports' virtual workspaces. */
    private static List<ObjectNode> exportRules(Collection<String> exports) {
        List<ObjectNode> rules = new ArrayList<>();
        rules.add(rule("apis.kcp.io", List.of("apiexportendpointslices", "apiexports"), READ));
        // A deploy compares them with the jar's.
        rules.add(rule("apis.kcp.io", List.of("apiresourceschemas"), List.of("get")));
        rules.addAll(releaseRules());
        for (String export : exports) {
            ObjectNode rule = rule("apis.kcp.io", List.of("apiexports/content"), READ_WRITE);
            rule.putArray("resourceNames").add(export);
            rules.add(rule);
        }
        return rules;
    }

    /** On plain Kubernetes: the kinds themselves, and what their exports claim. */
    private static List<ObjectNode> crdRules(List<Export> exports) {
        List<ObjectNode> rules = new ArrayList<>();
        // The host watches them, to notice a change of schema.
        rules.add(rule("apiextensions.k8s.io", List.of("customresourcedefinitions"), READ));
        rules.addAll(releaseRules());
        for (Export export : exports) {
            for (Export.Served served : export.resources()) {
                rules.add(rule(served.group(), List.of(served.plural(), served.plural() + "/status"), READ_WRITE));
                // Needed to set blockOwnerDeletion on a child.
                rules.add(rule(served.group(), List.of(served.plural() + "/finalizers"), List.of("update")));
            }
            for (Export.Claimed claim : Exports.withPatch(export).claims()) {
                List<String> verbs = claim.verbs().contains("*") ? READ_WRITE : claim.verbs();
                rules.add(rule(claim.group(), List.of(claim.plural()), verbs));
            }
        }
        return rules;
    }

    /** A host cannot change which jar a Release names. */
    private static List<ObjectNode> releaseRules() {
        return List.of(
                rule("hotloop.dev", List.of("releases"), READ),
                rule("hotloop.dev", List.of("releases/status"), List.of("update")));
    }

    void requireOurs(List<ObjectNode> documents) {
        for (ObjectNode wanted : documents) {
            if (provider.find(wanted).filter(live -> !Documents.isOurs(live)).isPresent()) {
                throw new InstallException(provider.describe(wanted)
                        + " was not made by hotloop; delete it, or make the identity yourself from --dry-run");
            }
        }
    }

    void install(List<ObjectNode> documents, Ledger ledger) {
        requireOurs(documents);
        List<String> removals = removals(documents, ledger);
        for (ObjectNode wanted : documents) {
            if (isClusterRole(wanted)) {
                ObjectNode empty = wanted.deepCopy().without("rules");
                provider.put(updated(empty, wanted, ledger), live -> updated(live, wanted, ledger));
            } else {
                provider.put(wanted, live -> withRules(live, wanted));
            }
        }
        removals.forEach(line -> provider.report().accept("removed " + line));
    }

    /** A line for each rule that {@link #install} would take away. */
    List<String> removals(List<ObjectNode> documents, Ledger ledger) {
        ObjectNode wanted =
                documents.stream().filter(Identity::isClusterRole).findAny().orElseThrow();
        return provider.find(wanted).filter(Documents::isOurs).stream()
                .flatMap(live -> {
                    List<JsonNode> kept = rulesOf(updated(live.deepCopy(), wanted, ledger));
                    return rulesOf(live).stream().filter(rule -> !kept.contains(rule));
                })
                .map(rule -> "the rule " + rule + " from " + Documents.title(wanted))
                .toList();
    }

    private ObjectNode updated(ObjectNode live, ObjectNode wanted, Ledger ledger) {
        boolean kcp = provider.plane().isKcp();
        List<JsonNode> present = rulesOf(live);
        List<JsonNode> needed = ledger.update(live, present, jar -> List.copyOf(rules(jar, kcp)), JsonNode::equals);
        live.putArray("rules")
                .addAll(Stream.of(present.stream().filter(needed::contains).toList(), rulesOf(wanted), needed)
                        .flatMap(List::stream)
                        .distinct()
                        .toList());
        return live;
    }

    private static List<JsonNode> rulesOf(JsonNode role) {
        return role.path("rules").valueStream().toList();
    }

    private static boolean isClusterRole(JsonNode document) {
        return document.path("kind").asString("").equals("ClusterRole");
    }

    void writeKubeconfig(Path kubeconfig) {
        Optional<String> lasting = new Polling(Duration.ofSeconds(5)).until(this::storedToken, Optional::isPresent);
        ControlPlane plane = provider.plane();
        // A server may run no token controller.
        String token = lasting.orElseGet(
                () -> provider.newToken(namespaced("v1", "ServiceAccount", NAME), Duration.ofDays(365)));
        HostKubeconfig.write(kubeconfig, plane.access(), plane.url(provider.workspace()), NAME, token);
        if (lasting.isEmpty()) {
            provider.report()
                    .accept("the server gave no lasting token; the one in " + kubeconfig + " lasts a year at most");
        }
    }

    private Optional<String> storedToken() {
        return provider.find(secret())
                .map(secret -> secret.at("/data/token").asString(""))
                .filter(token -> !token.isEmpty())
                .map(token -> new String(Base64.getDecoder().decode(token), StandardCharsets.UTF_8));
    }

    static ObjectNode withRules(ObjectNode live, ObjectNode wanted) {
        for (JsonNode rule : wanted.path("rules")) {
            if (live.path("rules").valueStream().noneMatch(rule::equals)) {
                live.withArrayProperty("rules").add(rule);
            }
        }
        return live;
    }

    private static List<ObjectNode> documents(List<ObjectNode> rules) {
        ObjectNode clusterRole = Documents.named(RBAC + "/v1", "ClusterRole", NAME);
        clusterRole.putArray("rules").addAll(rules);
        // Several hosts agree through these on who serves what.
        ObjectNode role = namespaced(RBAC + "/v1", "Role", NAME + "-hosts");
        role.putArray("rules")
                .add(rule("coordination.k8s.io", List.of("leases"), READ_WRITE))
                .add(rule("", List.of("configmaps"), READ_WRITE));
        return List.of(
                namespaced("v1", "ServiceAccount", NAME),
                secret(),
                clusterRole,
                binding(clusterRole),
                role,
                binding(role));
    }

    /** Lets the host read the one Secret, and see which webhooks are registered. */
    static List<ObjectNode> forWebhooks(String secret) {
        ObjectNode clusterRole = Documents.named(RBAC + "/v1", "ClusterRole", NAME + "-webhooks");
        clusterRole
                .putArray("rules")
                .add(rule(
                        "admissionregistration.k8s.io",
                        List.of("mutatingwebhookconfigurations", "validatingwebhookconfigurations"),
                        List.of("list")));
        ObjectNode read = rule("", List.of("secrets"), List.of("get"));
        read.putArray("resourceNames").add(secret);
        ObjectNode role = namespaced(RBAC + "/v1", "Role", NAME + "-webhooks");
        role.putArray("rules").add(read);
        return List.of(clusterRole, binding(clusterRole), role, binding(role));
    }

    private static ObjectNode secret() {
        ObjectNode secret =
                namespaced("v1", "Secret", NAME + "-token").put("type", "kubernetes.io/service-account-token");
        secret.withObject("/metadata/annotations").put("kubernetes.io/service-account.name", NAME);
        return secret;
    }

    private static ObjectNode binding(ObjectNode role) {
        String kind = role.path("kind").asString();
        ObjectNode binding = Documents.JSON
                .createObjectNode()
                .put("apiVersion", RBAC + "/v1")
                .put("kind", kind + "Binding");
        binding.set("metadata", role.path("metadata").deepCopy());
        binding.putObject("roleRef").put("apiGroup", RBAC).put("kind", kind).put("name", Documents.name(role));
        binding.putArray("subjects")
                .addObject()
                .put("kind", "ServiceAccount")
                .put("name", NAME)
                .put("namespace", NAMESPACE);
        return binding;
    }

    static ObjectNode namespaced(String apiVersion, String kind, String name) {
        ObjectNode object = Documents.named(apiVersion, kind, name);
        object.withObjectProperty("metadata").put("namespace", NAMESPACE);
        return object;
    }

    private static ObjectNode rule(String group, List<String> resources, List<String> verbs) {
        ObjectNode rule = Documents.JSON.createObjectNode();
        rule.putArray("apiGroups").add(group);
        resources.forEach(rule.putArray("resources")::add);
        verbs.forEach(rule.putArray("verbs")::add);
        return rule;
    }
}
