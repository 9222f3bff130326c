package dev.hotloop.compose.internal.recipes;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.ComponentIdentity;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.Names;
import dev.hotloop.contracts.kinds.Network;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.Pds;
import dev.hotloop.contracts.kinds.PolicyEngine;
import dev.hotloop.contracts.kinds.RestartPolicy;
import dev.hotloop.contracts.kinds.Service;
import dev.hotloop.runtime.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The components that both market roots are put together from. */
record MarketParts(Account account, Recipe.Context context) {
    static final ObjectRef POLICY_ENGINE = ObjectRef.of("PolicyEngine", "policy-engine");
    private static final ObjectRef PDS = ObjectRef.of("Pds", "pds");

    Desired policyEngine() {
        return Desired.of(
                ComponentType.POLICY_ENGINE,
                POLICY_ENGINE.name(),
                PolicyEngine.Spec.EMPTY.withBundledActionsEnabled(true));
    }

    /** Only a local account needs a Pds of its own. */
    Optional<Desired> pds() {
        Network network = account.network();
        if (!account.local() || network == null) {
            return Optional.empty();
        }
        Pds.Spec spec = Pds.Spec.EMPTY
                .withMode(Pds.Mode.FULL)
                .withPlcURL(network.plcDirectoryUrl())
                .withIdentity(handle() == null ? null : ComponentIdentity.EMPTY.withHandle(handle()));
        return Optional.of(Desired.of(ComponentType.PDS, PDS.name(), process(ComponentType.PDS, PDS.name(), spec)));
    }

    /** A component that acts as the account, with its kind's own fields from {@code spec}. */
    Desired acting(ComponentType type, String name, Object spec) {
        ObjectNode json = process(type, name, spec);
        ComponentIdentity identity = ComponentIdentity.EMPTY
                .withMarketIdentityRef(ObjectRef.of("MarketIdentity", account.role()))
                .withDid(context.identity().did())
                .withHandle(handle());
        json.set("identity", Json.tree(identity));
        if (account.local()) {
            json.set("pdsRef", Json.tree(PDS));
        }
        return Desired.of(type, name, json);
    }

    /** A Service for the component, followed by an Exposure for each mode. */
    List<Desired> expose(Desired component, String handler, String... modes) {
        String kind = component.type().kindName();
        String service = Names.service(kind, component.name());
        ObjectRef target = ObjectRef.of(kind, component.name()).withWorkspace(context.workspace());
        List<Desired> all = new ArrayList<>();
        all.add(Desired.of(
                ComponentType.SERVICE,
                service,
                Service.Spec.of(target, Service.Protocol.HTTP).withHandler(handler)));
        for (String mode : modes) {
            Exposure.Spec spec = Exposure.Spec.of(service, mode);
            all.add(Desired.of(
                    ComponentType.EXPOSURE,
                    service + "-" + mode,
                    mode.equals(Exposure.Mode.INGRESS) ? throughIngress(spec) : spec));
        }
        return all;
    }

    List<Desired> exposePds() {
        return pds().map(pds -> expose(pds, "http", Exposure.Mode.LOCAL, Exposure.Mode.INGRESS))
                .orElse(List.of());
    }

    private Exposure.Spec throughIngress(Exposure.Spec plain) {
        Exposure.Spec spec = plain.withPath("/")
                .withTls(Exposure.Tls.EMPTY.withEnabled(true))
                .withHostname(handle());
        Network network = account.network();
        return network == null
                ? spec
                : spec.withIngressRef("dispatcher").withIngressAddress(network.ingressProxyHost());
    }

    /** Adds the fields that every process has. The kinds' records share them by name only, hence the JSON. */
    private ObjectNode process(ComponentType type, String name, Object spec) {
        ObjectNode json = (ObjectNode) Json.tree(spec);
        json.put("restartPolicy", RestartPolicy.ALWAYS).put("stateDir", context.stateDir(type, name));
        json.set("vaultRef", Json.tree(account.vaultServer()));
        if (account.network() != null) {
            json.set("network", Json.tree(account.network()));
        }
        if (handle() != null) {
            json.putArray("hostnames").add(handle());
        }
        return json;
    }

    private @Nullable String handle() {
        String handle = Account.isBlank(account.identity().handle())
                ? context.identity().handle()
                : account.identity().handle();
        return Account.isBlank(handle) ? null : handle;
    }
}
