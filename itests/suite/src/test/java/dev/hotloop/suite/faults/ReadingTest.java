package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static dev.hotloop.suite.faults.Gadgets.awaitText;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.suite.faults.gadgets.Gadget;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Selectors, metadata-only watches, predicates and indexes. */
@Tag("slow")
class ReadingTest {
    private static final Kind<Untyped> SECRETS = Kind.of(Secret.class).untyped();
    private static final Map<String, String> MINE = Map.of("app", "mine");
    private static final Index<Untyped> BY_PASSWORD = Index.of(
            SECRETS, secret -> List.of(secret.json().at("/data/password").asString("")));

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("faults");

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final List<Call> calls = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void install() {
        hotloop.install(Gadgets.jar());
    }

    @Test
    void aNarrowWatchHoldsLittleAndItsReadsAreStillRight(Workspace tenant) {
        tenant.create(secret("in", MINE, "aW4="));
        tenant.create(secret("out", Map.of(), "b3V0"));
        FaultProxy proxy = hotloop.proxy();
        proxy.observe(calls::add);
        Host host = hotloop.startHost(proxy);
        Controller<Gadget> controller = answering(
                gadgets(tenant)
                        .watches(SECRETS, (source, secret) -> {
                            heard.add(secret.json().toString());
                            return List.of(source.all());
                        })
                        .selects(SECRETS, Selector.labels(MINE).and(Selector.fields("type=Opaque")))
                        // Asked for across workspaces, kcp would find nothing in this namespace.
                        .selects(SECRETS, Selector.namespace("default"))
                        .metadataOnly(SECRETS),
                (gadget, client) -> {
                    client.edit(
                            secret("in", MINE, ""),
                            now -> now.with("metadata", now.metadata().withLabel("seen", "yes")));
                    return List.of(
                                    password(client, "in"),
                                    password(client, "out"),
                                    password(client, "none"),
                                    names(client.list(
                                            SECRETS,
                                            Selector.labels("app notin (mine)").and(Selector.namespace("default")))),
                                    names(client.list(BY_PASSWORD, "aW4=")))
                            .toString();
                });
        Registration first = host.run(controller);

        Gadget gadget = awaitText(tenant, tenant.create(Gadget.of("a", "")), "[aW4=, b3V0, absent, [out], [in]]");
        first.close();
        host.run(controller);
        tenant.patch(secret("in", MINE, ""), "{\"data\": {\"password\": \"bmV3\"}}");
        awaitText(tenant, gadget, "[bmV3, b3V0, absent, [out], []]");

        assertThat(heard).isNotEmpty().noneMatch(json -> json.contains("password") || json.contains("\"out\""));
        assertThat(calls)
                .filteredOn(call -> call.isWatch() && call.concerns("secrets"))
                .isNotEmpty()
                .allMatch(call -> call.url().contains("labelSelector=app%3Dmine")
                        && call.url().contains("type%3DOpaque"));
        assertThat(host.admin().watches())
                .filteredOn(watch -> watch.kind().startsWith("Secret"))
                .singleElement()
                .returns(1, WatchInfo::objects)
                .returns(1L, WatchInfo::lists);
    }

    @Test
    void aSecretWakesOnlyThoseThatNameItAndOnlyIfTheTestPasses(Workspace tenant) {
        Untyped one = tenant.create(secret("one", Map.of(), "MQ=="));
        Untyped two = tenant.create(secret("two", Map.of(), "Mg=="));
        Host host = hotloop.startHost();
        host.run(answering(
                gadgets(tenant)
                        .references(
                                SECRETS,
                                gadget -> List.of("default/" + gadget.spec().text()))
                        .wakesWhen(
                                SECRETS,
                                (before, after) -> !before.json()
                                        .path("data")
                                        .equals(after.json().path("data")))
                        .onChange((before, after) -> !before.metadata()
                                .labels()
                                .equals(after.metadata().labels())),
                (gadget, client) -> {
                    heard.add(gadget.name());
                    return password(client, gadget.spec().text())
                            + gadget.metadata().label("suffix").orElse("");
                }));
        Gadget a = awaitText(tenant, tenant.create(Gadget.of("a", "one")), "MQ==");
        Gadget b = awaitText(tenant, tenant.create(Gadget.of("b", "two")), "Mg==");
        // Events are mapped in order, so none is under way once this one has been answered.
        tenant.patch(one, "{\"data\": {\"password\": \"Mw==\"}}");
        awaitText(tenant, a, "Mw==");
        host.awaitIdle();
        heard.clear();

        tenant.patch(two, "{\"metadata\": {\"labels\": {\"no\": \"matter\"}}}");
        tenant.delete(one);
        awaitText(tenant, a, "absent");
        host.awaitIdle();
        assertThat(heard).containsOnly("a");

        Gadgets.retext(tenant, a, "two");
        awaitText(tenant, a, "Mg==");
        tenant.patch(two, "{\"data\": {\"password\": \"NA==\"}}");
        awaitText(tenant, a, "NA==");
        awaitText(tenant, b, "NA==");
        tenant.patch(b, "{\"metadata\": {\"labels\": {\"suffix\": \"x\"}}}");
        awaitText(tenant, b, "NA==x");
    }

    @Test
    @Tag("full")
    void anObjectThatLeavesTheSelectorIsNotGone(Workspace tenant) {
        Host host = hotloop.startHost();
        host.run(Gadgets.echo(gadgets(tenant)
                .selects(Gadget.class, Selector.labels(MINE))
                .gone((request, last, client) -> heard.add(request.name()))));
        Gadget leaving = awaitText(tenant, tenant.create(mine("leaving")), "first");
        Gadget deleted = awaitText(tenant, tenant.create(mine("deleted")), "first");

        tenant.patch(leaving, "{\"metadata\": {\"labels\": null}}");
        tenant.delete(deleted);

        await().until(() -> !heard.isEmpty() && host.admin().queue("reader").isEmpty());
        host.awaitIdle();
        assertThat(heard).containsExactly("deleted");
        assertThat(host.admin()
                        .why("reader", Request.at(tenant.path(), "leaving"))
                        .toString())
                .contains("matches the controller's selector app=mine");
    }

    @Test
    @Tag("full")
    void anObjectWithTheFinalizerIsCleanedUpThoughItLeftTheSelectorWhileNoHostRan(Workspace tenant) {
        Controller<Gadget> controller = Gadgets.echo(gadgets(tenant)
                .selects(Gadget.class, Selector.labels(MINE))
                .finalizer("test.example/clean", (request, gadget, client) -> {
                    heard.add(gadget.name());
                    return Result.done();
                }));
        Gadget foreign = tenant.create(Gadget.of("foreign", "first"));
        Host first = hotloop.startHost();
        first.run(controller);
        Gadget gadget = awaitText(tenant, tenant.create(mine("leaving")), "first");
        first.close();
        tenant.patch(gadget, "{\"metadata\": {\"labels\": null}}");
        hotloop.startHost().run(controller);

        tenant.delete(gadget);

        tenant.awaitGone(gadget);
        assertThat(heard).containsOnly("leaving");
        assertThat(tenant.get(Gadget.class, foreign.name())).contains(foreign);
    }

    @Test
    @Tag("full")
    void indexesShowOwnWritesWhileTheWatchIsSilent(Workspace tenant) {
        FaultProxy proxy = hotloop.proxy();
        Host host = hotloop.startHost(proxy);
        host.run(answering(gadgets(tenant).owns(SECRETS), (gadget, client) -> {
            List<String> seen = new ArrayList<>();
            Runnable look = () -> seen.add(names(client.list(BY_PASSWORD, "MQ=="))
                    + names(client.list(SECRETS, Selector.controlledBy(gadget))));
            look.run();
            client.applyChild(gadget, secret("child", Map.of(), "MQ=="));
            look.run();
            Untyped child = client.applyChild(gadget, secret("child", Map.of(), "Mg=="));
            look.run();
            client.live().delete(child);
            look.run();
            return seen.toString();
        }));
        host.awaitReady();
        proxy.inject(call -> call.isWatch() && call.concerns("secrets"), new Fault.Stall());
        proxy.observe(calls::add);

        awaitText(tenant, tenant.create(Gadget.of("a", "")), "[[][], [child][child], [][child], [][]]");

        assertThat(calls).noneMatch(call -> call.url().contains("/secrets?limit=500"));
    }

    @Test
    @Tag("full")
    void objectsThatAreHeldByIdentityAreIndexed(Workspace tenant) {
        IntStream.range(0, 6)
                .forEach(i -> tenant.create(secret("s" + i, Map.of(), "")
                        .with(
                                "data",
                                Map.of("password", i % 3 == 0 ? "MQ==" : "Mg==", "pad", "AAAA".repeat(150_000)))));
        Host host = hotloop.startHost(hotloop.proxy(), Map.of("cacheMegabytes", 1));
        host.run(answering(gadgets(tenant).owns(SECRETS), (gadget, client) -> names(client.list(BY_PASSWORD, "MQ=="))));

        awaitText(tenant, tenant.create(Gadget.of("a", "")), "[s0, s3]");
    }

    private static Definition<Gadget> gadgets(Workspace tenant) {
        return Gadgets.definition("reader").inWorkspaces(tenant.path()::equals);
    }

    private static Controller<Gadget> answering(
            Definition<Gadget> definition, BiFunction<Gadget, Client, String> answer) {
        return Controller.of(definition, (request, gadget, client) -> {
            client.applyStatus(gadget, new Gadget.Status(answer.apply(gadget, client), "", 0));
            return Result.done();
        });
    }

    private static String password(Client client, String name) {
        Optional<Untyped> secret = client.get(SECRETS, "default", name);
        return secret.map(found -> found.json().at("/data/password").asString("partial"))
                .orElse("absent");
    }

    private static String names(List<Untyped> objects) {
        return objects.stream().map(Untyped::name).toList().toString();
    }

    private static Gadget mine(String name) {
        return new Gadget(Meta.named(name).withLabels(MINE), new Gadget.Spec(0, "first"), null);
    }

    private static Untyped secret(String name, Map<String, String> labels, String password) {
        return Untyped.of(SECRETS, Meta.named(name).withNamespace("default").withLabels(labels))
                .with("data", Map.of("password", password));
    }
}
