package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static dev.hotloop.suite.faults.Gadgets.awaitNoProblem;
import static dev.hotloop.suite.faults.Gadgets.awaitProblem;
import static dev.hotloop.suite.faults.Gadgets.awaitText;
import static dev.hotloop.suite.faults.Gadgets.retext;
import static dev.hotloop.suite.faults.Gadgets.served;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import dev.hotloop.suite.faults.gadgets.Gadget;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An object that the host cannot see is not absent, and is not gone. */
@Tag("slow")
class VisibilityTest {
    private static final Kind<Untyped> SECRETS = Kind.of(Secret.class).untyped();
    private static final Predicate<Call> OF_SECRETS = call -> call.concerns("secrets");
    private static final String ALL = "{matchAll: true}";
    private static final String SOME = "{matchLabels: {shared: \"yes\"}}";

    /** The administrator, since one test writes directly. */
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("faults").asAdmin();

    private static Workspace bystander;
    private final List<String> gone = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void install() {
        hotloop.install(Gadgets.jar());
        bystander = hotloop.workspace();
    }

    @Test
    void aSecretIsFoundWhenItsWorkspaceBindsAndWhenItBindsAgain() {
        Workspace tenant = hotloop.unboundWorkspace();
        tenant.create(secret("password", Map.of()));
        FaultProxy proxy = hotloop.proxy();
        Host host = hotloop.startHost(proxy);
        List<String> answers = new CopyOnWriteArrayList<>();
        host.run(reader(tenant, client -> {
            answers.add(find(client, "password"));
            return "first";
        }));
        host.awaitReady();
        proxy.inject(OF_SECRETS.and(Call::isWatch), new Fault.Stall());
        proxy.inject(OF_SECRETS, new Fault.Delay(Duration.ofMillis(700)));

        bind(tenant, "Accepted", ALL);
        served(tenant, "bound");
        unbind(tenant, host);
        bind(tenant, "Accepted", ALL);
        served(tenant, "bound-again");

        assertThat(answers).containsOnly("found");
        assertThat(host.admin().watches()).map(WatchInfo::lists).containsOnly(1L);
    }

    @Test
    void aRejectedClaimFailsReadsAndDeletesUntilItIsAccepted() {
        Workspace tenant = hotloop.unboundWorkspace();
        Untyped secret = tenant.create(secret("password", Map.of()));
        bind(tenant, "Rejected", ALL);
        List<Consumer<Client>> calls = List.of(
                client -> client.get(SECRETS, "default", "password"),
                client -> client.list(SECRETS),
                client -> client.live().list(SECRETS),
                client -> client.delete(secret("password", Map.of())));
        hotloop.startHost().run(reader(tenant, client -> {
            long refused = calls.stream()
                    .filter(call -> isRefused(() -> call.accept(client.dryRun())))
                    .count();
            return refused + " refused";
        }));

        Gadget gadget = awaitText(tenant, tenant.create(Gadget.of("reader", "first")), "4 refused");
        bind(tenant, "Accepted", ALL);

        awaitText(tenant, gadget, "0 refused");
        assertThat(tenant.get(SECRETS, "default", secret.name())).isPresent();
    }

    @Test
    void aSliceThatIsDeletedOrMistypedEndsNothingAndHidesNoDeletion() {
        Host host = hotloop.startHost();
        host.run(Gadgets.echo(noting(Gadgets.definition("echo"))));
        Gadget kept = served(bystander, "kept");
        Gadget deleted = served(bystander, "deleted");

        hotloop.provider().request("DELETE", "/apis/apis.kcp.io/v1alpha1/apiexportendpointslices/faults", null);
        retext(bystander, kept, "second");
        awaitText(bystander, kept, "second");
        host.configure("hotloop.runtime", Map.of("sliceSuffix", "-typo"));
        awaitProblem(host, "faults-typo does not exist");
        bystander.delete(deleted);
        retext(bystander, kept, "third");
        host.configure("hotloop.runtime", Map.of("sliceSuffix", ""));

        awaitText(bystander, kept, "third");
        awaitNoProblem(host);
        awaitGone(host, "deleted DELETED");
    }

    @Test
    void goneIsToldOfDeletionAndUnbindingButNotOfLeavingASelector() {
        Workspace tenant = hotloop.unboundWorkspace();
        bind(tenant, "Accepted", SOME);
        Host host = hotloop.startHost();
        List<Untyped> secrets = secretsSeenBy(host, tenant, "unlabelled", "deleted", "survivor");

        tenant.patch(secrets.get(0), "{\"metadata\": {\"labels\": {\"shared\": null}}}");
        tenant.delete(secrets.get(1));
        awaitGone(host, "deleted DELETED");
        unbind(tenant, host);

        awaitGone(host, "deleted DELETED", "survivor UNBOUND");
    }

    @Test
    void goneIsNotToldOfAWithdrawnClaimEvenIfItsObjectsLeaveBeforeTheBindingIsSeen() {
        Workspace tenant = hotloop.workspace();
        FaultProxy proxy = hotloop.proxy();
        Host host = hotloop.startHost(proxy);
        List<Untyped> secrets = secretsSeenBy(host, tenant, "deleted", "hidden");
        tenant.delete(secrets.get(0));
        awaitGone(host, "deleted DELETED");
        int cached = cachedSecrets(host);

        try (Registration lag =
                proxy.inject(call -> call.isWatch() && call.concerns("apibindings"), new Fault.Stall())) {
            bind(tenant, "Rejected", ALL);
            await().until(() -> cachedSecrets(host) < cached);
            awaitGone(host, "deleted DELETED");
        }
    }

    @Test
    void aChildThatIsWrittenDirectlyGetsTheLabelsOfTheClaimsSelector() {
        Workspace tenant = hotloop.unboundWorkspace();
        bind(tenant, "Accepted", SOME);
        Host host = hotloop.startHost(hotloop.proxy(), Map.of("writeRoute", "direct"));
        host.run(reader(tenant, client -> {
            client.apply(secret("child", Map.of()));
            return "first";
        }));

        served(tenant, "parent");
        Untyped child = tenant.await(SECRETS, "child");
        tenant.delete(child);

        assertThat(child.metadata().labels()).containsEntry("shared", "yes");
        tenant.await(
                child,
                again -> assertThat(again.metadata().uid())
                        .isNotEqualTo(child.metadata().uid()));
    }

    /** Watches Secrets, and writes the answer to each gadget's status. */
    private static Controller<Gadget> reader(Workspace tenant, Function<Client, String> answer) {
        return Controller.of(
                Gadgets.definition("reader")
                        .inWorkspaces(tenant.path()::equals)
                        .watches(SECRETS, (source, secret) -> List.of(source.all())),
                (request, gadget, client) -> {
                    client.applyStatus(gadget, new Gadget.Status(answer.apply(client), "", 0));
                    return Result.done();
                });
    }

    private List<Untyped> secretsSeenBy(Host host, Workspace tenant, String... names) {
        List<String> seen = new CopyOnWriteArrayList<>();
        Definition<Untyped> definition =
                Definition.of("secrets", SECRETS.in("faults")).inWorkspaces(tenant.path()::equals);
        host.run(Controller.of(noting(definition), (request, secret, client) -> {
            seen.add(secret.name());
            return Result.done();
        }));
        List<Untyped> secrets = List.of(names).stream()
                .map(name -> tenant.create(secret(name, Map.of("shared", "yes"))))
                .toList();
        await().untilAsserted(() -> assertThat(seen).contains(names));
        return secrets;
    }

    private <T> Definition<T> noting(Definition<T> definition) {
        return definition.gone((request, last, reason, client) -> gone.add(request.name() + " " + reason));
    }

    private void awaitGone(Host host, String... calls) {
        await().untilAsserted(() -> assertThat(gone).contains(calls));
        await().until(() -> host.admin().controllers().stream()
                .allMatch(controller -> host.admin().queue(controller.name()).isEmpty()));
        host.awaitIdle();
        assertThat(gone).containsExactlyInAnyOrder(calls);
    }

    private static String find(Client client, String name) {
        return client.get(SECRETS, "default", name).isPresent() ? "found" : "absent";
    }

    private static boolean isRefused(Runnable call) {
        try {
            call.run();
            return false;
        } catch (ApiException.Forbidden e) {
            return e.getMessage().contains("claim of the export faults on secrets");
        }
    }

    private static int cachedSecrets(Host host) {
        return host.admin().watches().stream()
                .filter(watch -> watch.kind().equals("Secret"))
                .mapToInt(WatchInfo::objects)
                .sum();
    }

    private static Untyped secret(String name, Map<String, String> labels) {
        return Untyped.of(SECRETS, Meta.named(name).withNamespace("default").withLabels(labels))
                .with("data", Map.of("password", "c2VjcmV0"));
    }

    /** Returns once gadgets are served there, which may be before the claim is applied. */
    private static void bind(Workspace tenant, String state, String selector) {
        tenant.applyYaml("""
                apiVersion: apis.kcp.io/v1alpha2
                kind: APIBinding
                metadata: {name: faults}
                spec:
                  reference:
                    export: {path: "%s", name: faults}
                  permissionClaims:
                  - {group: "", resource: secrets, verbs: ["*"], state: %s, selector: %s}
                """.formatted(hotloop.provider().path(), state, selector));
        await().ignoreExceptions().until(() -> tenant.list(Gadget.class), listed -> true);
    }

    private static void unbind(Workspace tenant, Host host) {
        tenant.request("DELETE", Gadgets.BINDING, null);
        await().untilAsserted(() -> {
            assertThat(host.admin().workspaces()).map(WorkspaceInfo::path).doesNotContain(tenant.path());
            assertThat(tenant.request("GET", "/apis/apis.kcp.io/v1alpha2/apibindings", null)
                            .findValuesAsString("name"))
                    .doesNotContain("faults");
        });
    }
}
