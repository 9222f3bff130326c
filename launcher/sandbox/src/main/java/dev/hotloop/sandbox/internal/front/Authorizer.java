package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.RealName;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import dev.hotloop.sandbox.internal.http.Upstream;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Asks the real server who a token belongs to, and what its workspace's RBAC allows. Thread-safe. */
final class Authorizer {
    /** How long a positive answer is cached, and so how long a withdrawn token or right may still work. */
    private static final Duration CACHE_TIME = Duration.ofSeconds(2);

    private final ExpiringCache<String, Caller> callers = new ExpiringCache<>(CACHE_TIME, System::nanoTime);
    private final ExpiringCache<Question, Boolean> allowed = new ExpiringCache<>(CACHE_TIME, System::nanoTime);
    private final Upstream upstream;
    private final String adminToken;

    private record Question(Caller caller, String cluster, Call call) {}

    Authorizer(Upstream upstream, String adminToken) {
        this.upstream = upstream;
        this.adminToken = adminToken;
    }

    Caller authenticate(Request request) {
        if (!request.header("impersonate-user").isEmpty()) {
            throw Refusal.lacking("impersonation");
        }
        String[] credentials = request.header("authorization").split(" ", 2);
        if (credentials.length < 2 || !credentials[0].equalsIgnoreCase("bearer")) {
            throw Refusal.forbidden("User \"system:anonymous\" cannot do that; send a bearer token");
        }
        String token = credentials[1].strip();
        return token.equals(adminToken)
                ? Caller.ADMIN
                : callers.get(token, this::identify)
                        .orElseThrow(() -> new Refusal(401, "Unauthorized", "Unauthorized"));
    }

    void require(Caller caller, String cluster, Call call) {
        if (!allows(caller, cluster, call)) {
            throw Refusal.forbidden("%s%s is forbidden: User \"%s\" cannot %s resource \"%s\" in API group \"%s\" %s"
                    .formatted(
                            call.id(),
                            call.name().isEmpty() ? "" : " \"" + call.name() + "\"",
                            caller,
                            call.verb(),
                            call.id().plural() + (call.subresource().isEmpty() ? "" : "/" + call.subresource()),
                            call.id().group(),
                            call.namespace().isEmpty()
                                    ? "at the cluster scope"
                                    : "in the namespace \"" + call.namespace() + "\""));
        }
    }

    boolean allows(Caller caller, String cluster, Call call) {
        return caller.isAdmin()
                || (caller.mayEnter(cluster)
                        && allowed.get(new Question(caller, cluster, call), this::decide)
                                .isPresent());
    }

    private Optional<Caller> identify(String token) {
        JsonNode status =
                review("authentication.k8s.io", "TokenReview", Json.object().put("token", token));
        return status.path("authenticated").asBoolean(false)
                ? Optional.of(
                        new Caller(Json.text(status, "user", "username"), Json.strings(status.at("/user/groups"))))
                : Optional.empty();
    }

    /** The workspace's ClusterRoleBindings are asked first, then the RoleBindings of the call's namespace. */
    private Optional<Boolean> decide(Question question) {
        String namespace = question.call().namespace();
        boolean yes = isAllowedIn(RealName.grantsOf(question.cluster()), question)
                || (!namespace.isEmpty() && isAllowedIn(RealName.of(question.cluster(), namespace), question));
        return yes ? Optional.of(true) : Optional.empty();
    }

    private boolean isAllowedIn(String realNamespace, Question question) {
        Call call = question.call();
        ObjectNode spec = Json.object().put("user", question.caller().user());
        spec.set("groups", Json.array(question.caller().groups()));
        spec.putObject("resourceAttributes")
                .put("namespace", realNamespace)
                .put("verb", call.verb())
                .put("group", call.id().group())
                .put("resource", call.id().plural())
                .put("subresource", call.subresource())
                .put("name", call.name());
        return review("authorization.k8s.io", "SubjectAccessReview", spec)
                .path("allowed")
                .asBoolean(false);
    }

    private JsonNode review(String group, String kind, ObjectNode spec) {
        ObjectNode review =
                Json.object().put("apiVersion", group + "/v1").put("kind", kind).set("spec", spec);
        Reply reply = upstream.send(Request.of("POST", "apis", group, "v1", kind.toLowerCase(Locale.ROOT) + "s")
                .withBody(Json.body(review)));
        return Json.parseOk(reply).path("status");
    }
}
