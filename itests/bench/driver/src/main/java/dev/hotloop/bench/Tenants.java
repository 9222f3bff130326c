package dev.hotloop.bench;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.SecretRef;
import dev.hotloop.contracts.kinds.StrongRef;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The objects of the four controllers on a real server. Each home has a Cluster and a MarketBidder, which become ten and
 * fourteen objects. One shop has a plane, and all the Bids and VMs.
 */
final class Tenants {
    static final String PROVIDER = "root:bench-provider";
    static final String SHOP = "root:shop";
    static final String HOSTS = "root:hosts";
    static final String CLUSTER = "lab";
    static final String ROOT = "corner-shop";
    static final String PLANE = "plane";

    static final String DID = "did:web:bench.example";
    static final String ACCOUNT = Ref.accountOf(DID);

    private static final YAMLMapper YAML = new YAMLMapper();
    private static final int OBJECTS_PER_HOME = 10;
    private static final int NODES = 2;

    static final Cluster.Spec CLUSTER_SPEC = new Cluster.Spec(DID, true, NODES);

    final int objects;
    private final Api api;
    private final Built built;
    private long changes;

    Tenants(Api api, Built built, int objects) {
        this.api = api;
        this.built = built;
        this.objects = objects;
    }

    void createAll(ControlPlane plane) throws IOException {
        String rootSample = Files.readString(built.sample("shop"));
        Installer installer = new Installer(plane, PROVIDER, change -> {});
        installer.install(Manifests.in(List.of(built.bundle("contracts"))));
        Consumer<String> addWorkspace = path -> {
            plane.createWorkspace(path);
            installer.bind(path);
        };
        List.of(SHOP, HOSTS, ACCOUNT).forEach(addWorkspace);
        create(SHOP, GuestControlPlane.of(Meta.named(PLANE), GuestControlPlane.Spec.EMPTY));
        Waiting.forEach(homes(), 4, home -> {
            addWorkspace.accept(home);
            plane.apply(home, rootSample);
            create(home, Cluster.of(Meta.named(CLUSTER), CLUSTER_SPEC));
        });
        Waiting.forEach(IntStream.range(0, objects).boxed().toList(), Stage.WRITERS, i -> {
            create(SHOP, bid("bid-" + i));
            create(SHOP, vm("vm-" + i));
        });
    }

    List<String> homes() {
        return IntStream.range(0, (objects + OBJECTS_PER_HOME - 1) / OBJECTS_PER_HOME)
                .mapToObj(i -> ACCOUNT + ":home" + i)
                .toList();
    }

    /** Needs a host that runs the controllers and the simulator. */
    void awaitSettled() {
        for (String home : homes()) {
            Waiting.until(
                    "the objects in " + home,
                    Duration.ofMillis(500),
                    () -> count(home, MarketBidder.class, "Ready") == 1
                            && count(home, Cluster.class, "Ready") == 1
                            && count(home, Node.class, "Running") == NODES);
        }
    }

    /** Changes a label of the next VM in turn. */
    void changeVm() {
        changes++;
        api.send(
                "PATCH",
                url(SHOP, ComputeVM.class) + "/vm-" + changes % objects,
                Json.tree(Map.of("metadata", Map.of("labels", Map.of("change", "n" + changes)))));
    }

    private long count(String workspace, Class<?> kind, String phase) {
        Stream<JsonNode> items =
                api.send("GET", url(workspace, kind), null).path("items").valueStream();
        return items.filter(inPhase(phase)).count();
    }

    static Predicate<JsonNode> inPhase(String phase) {
        return object -> object.at("/status/phase").asString("").equals(phase);
    }

    void await(String workspace, Class<?> kind, String name, Predicate<JsonNode> condition) {
        String url = url(workspace, kind) + "/" + name;
        Waiting.until(url, Duration.ofMillis(25), () -> condition.test(api.send("GET", url, null)));
    }

    /** Creates the object of one of the demo's samples, under that name. */
    void createSample(String workspace, Class<?> kind, String sample, String name) {
        ObjectNode object = (ObjectNode) YAML.readTree(built.sample(sample));
        object.putObject("metadata").put("name", name);
        api.send("POST", url(workspace, kind), object);
    }

    <T extends Resource> void create(String workspace, T object) {
        api.send(
                "POST", url(workspace, object.getClass()), Kind.ofObject(object).encode(object));
    }

    String url(String workspace, Class<?> type) {
        Kind<?> kind = Kind.of(type);
        return api.in(workspace) + "/apis/" + kind.apiVersion() + "/" + kind.plural();
    }

    static Bid bid(String name) {
        StrongRef rfp = new StrongRef("at://did:plc:requester/rfp/" + name, "cid");
        return Bid.of(
                Meta.named(name), Bid.Spec.of(rfp, "did:plc:requester", "", "", Bid.Offer.of(""), Bid.Policy.of("")));
    }

    static ComputeVM vm(String name) {
        return ComputeVM.of(
                Meta.named(name),
                ComputeVM.Spec.of(
                        ObjectRef.of("FirecrackerVM", name),
                        new ComputeVM.Machine(1, "1Gi", "10Gi", "guest"),
                        new ComputeVM.VmOwner("bidder"),
                        new ComputeVM.UserData(SecretRef.of("kv", name)),
                        ComputeVM.VmRequester.of("did:plc:requester")));
    }
}
