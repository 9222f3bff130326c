package dev.hotloop.testkit.internal;

import dev.hotloop.connection.Access;
import dev.hotloop.connection.Proxies;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.admin.Webhooks;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.transport.Connector;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An API server in memory, as kcp or as a plain cluster. It serves one request at a time. Thread-safe. */
public final class FakeServer implements Connector {
    public static final String PROVIDER = Tenancy.PROVIDER;

    /** Nothing connects to it. */
    private static final String URL = "https://fake.invalid";

    private final Kinds kinds;
    private final boolean kcp;
    private final Storage storage;
    private final Watches watches;
    private final Tenancy tenancy;
    private volatile @Nullable Admission admission;

    public FakeServer(Kinds kinds, Clock clock, boolean kcp) {
        this.kinds = kinds;
        this.kcp = kcp;
        this.storage = new Storage(clock, kcp);
        this.watches = new Watches(storage);
        synchronized (storage) {
            this.tenancy = new Tenancy(storage, URL);
            if (!kcp) {
                tenancy.addDefaultNamespace(ServerInfo.PLAIN_WORKSPACE);
            }
        }
    }

    /** Binds all workspaces to the exports as they are now. */
    public void serveExports() {
        synchronized (storage) {
            kinds.exports().forEach(tenancy::serve);
        }
    }

    /** From now on, asks these webhooks about each write. */
    public void admitWith(Webhooks webhooks, Consumer<String> warnings) {
        admission = new Admission(storage, webhooks, warnings);
    }

    public void addWorkspace(String path) {
        synchronized (storage) {
            tenancy.addWorkspace(path);
        }
    }

    public void removeWorkspace(String path) {
        synchronized (storage) {
            tenancy.removeWorkspace(path);
        }
    }

    /** Grows with each change. */
    public int version() {
        synchronized (storage) {
            return storage.version();
        }
    }

    /** Whether the runtime's watches have passed on every change. */
    public boolean watchesCaughtUp() {
        return watches.caughtUp();
    }

    /** The URL path of an object, in the namespace {@code default} if it names none. */
    public String pathOf(JsonNode object) {
        ServedKind kind = kinds.named(
                object.path("apiVersion").asString(""), object.path("kind").asString(""));
        String namespace = kind.namespaced() ? object.at("/metadata/namespace").asString("default") : "";
        return kind.resource().path(namespace) + "/"
                + object.at("/metadata/name").asString("");
    }

    /**
     * @param path such as {@code /api/v1/namespaces}
     * @param body for {@code PATCH}, a JSON patch, a merge patch or, if the path sets {@code force}, an apply
     */
    public Reply request(String workspace, String method, String path, @Nullable JsonNode body) {
        return answer(
                method, URL + (kcp ? "/clusters/" + workspace : "") + path, body == null ? null : Json.bytes(body));
    }

    @Override
    public Access access() {
        Access.Credential none = new Access.Credential("", "", "", Instant.MAX);
        return new Access(URL, "default", "", "", true, new Proxies("", "", ""), none, List.of());
    }

    @Override
    public Server server(Supplier<Duration> timeout, Observers observers) {
        String host = URI.create(URL).getHost();
        return new Server() {
            @Override
            public Reply send(String method, String url, byte @Nullable [] body) {
                Reply reply = answer(method, url, body);
                observers.tell(observer -> observer.requested(method, host, reply.status(), Duration.ZERO));
                return reply;
            }

            @Override
            public InputStream stream(String url, Duration lasts) throws IOException {
                return open(url);
            }
        };
    }

    @Override
    public void close() {}

    private InputStream open(String url) throws Server.Refusal {
        watches.noteReader();
        Target target = Target.of(url);
        try {
            synchronized (storage) {
                if (target.query().containsKey("watch")) {
                    int since = Integer.parseInt(target.query().getOrDefault("resourceVersion", "0"));
                    ServedKind kind = kindOf(target);
                    return watches.open(
                            address(target, kind), object -> kinds.as(kind, object), target.selector(), since);
                }
                return new ByteArrayInputStream(Json.bytes(get(target)));
            }
        } catch (Refusal refusal) {
            throw new Server.Refusal(reply(refusal.code(), refusal.status()));
        }
    }

    private Reply answer(String method, String url, byte @Nullable [] body) {
        Target target = Target.of(url);
        try {
            synchronized (storage) {
                return method.equals("GET")
                        ? reply(200, get(target))
                        : reply(
                                method.equals("POST") ? 201 : 200,
                                write(method, target, body == null ? Json.object() : Json.parse(body)));
            }
        } catch (Admission.ObjectChanged e) {
            return answer(method, url, body);
        } catch (Refusal refusal) {
            return reply(refusal.code(), refusal.status());
        }
    }

    private JsonNode get(Target target) {
        if (target.isOpenApi()) {
            return kinds.openApi(target.group(), target.version());
        }
        if (target.plural().isEmpty()) {
            return discovery(target);
        }
        ServedKind kind = kindOf(target);
        Address address = address(target, kind);
        if (!address.name().isEmpty()) {
            return kinds.as(kind, storage.require(address));
        }
        ObjectNode list = Json.object()
                .put("apiVersion", kind.resource().apiVersion())
                .put("kind", kind.resource().kind() + "List");
        list.putObject("metadata").put("resourceVersion", String.valueOf(storage.version()));
        list.putArray("items")
                .addAll(storage.list(address).values().stream()
                        .map(object -> kinds.as(kind, object))
                        .filter(target.selector())
                        .toList());
        return list;
    }

    /** Only as much as tells kcp from a plain cluster. */
    private JsonNode discovery(Target target) {
        if (kcp == target.cluster().isEmpty()) {
            throw new Refusal(404, "NotFound", "the server could not find the requested resource");
        }
        return Json.parse("{\"groups\": [{\"name\": \"apps\"}]}");
    }

    private JsonNode write(String method, Target target, JsonNode body) {
        ServedKind kind = kindOf(target);
        Write write =
                new Write(storage, admission, kinds, kind, address(target, kind), target.subresource(), target.query());
        if (method.equals("PATCH") && body.isArray()) {
            return write.jsonPatch(body);
        }
        if (!(body instanceof ObjectNode object)) {
            throw new Refusal(400, "BadRequest", "the body is no JSON object");
        }
        if (!method.equals("POST") && target.name().isEmpty()) {
            throw Refusal.unsupported(method + " of a collection");
        }
        return switch (method) {
            case "POST" -> write.create(object);
            case "PUT" -> write.replace(object);
            case "PATCH" -> target.query().containsKey("force") ? write.apply(object) : write.mergePatch(object);
            case "DELETE" -> write.delete(object);
            default -> throw Refusal.unsupported("the method " + method);
        };
    }

    private ServedKind kindOf(Target target) {
        ServedKind kind = kinds.find(target.group(), target.version(), target.plural());
        if (!target.subresource().isEmpty() && !(target.subresource().equals("status") && kind.hasStatus())) {
            throw Refusal.unsupported("the subresource " + target.subresource() + " of " + kind.id());
        }
        return kind;
    }

    private Address address(Target target, ServedKind kind) {
        String cluster = kcp ? tenancy.clusterOf(target.cluster()) : ServerInfo.PLAIN_WORKSPACE;
        return new Address(cluster, kind.id(), target.namespace(), target.name());
    }

    private static Reply reply(int status, JsonNode body) {
        return new Reply(status, Json.bytes(body), Duration.ZERO);
    }
}
