package dev.hotloop.compose.internal.recipes;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.EphemeralInfra;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.Infra;
import dev.hotloop.contracts.kinds.MarketRequester;
import dev.hotloop.contracts.kinds.Requester;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A deployment that rents compute. */
public final class MarketRequesterRecipe implements Recipe<MarketRequester> {
    private static final String DEFAULT_POLICY = "requester-tangled-vouch";
    private static final Set<String> IGNORED =
            Set.of("ingress", "secretsFallback", "atircParentRef", "peer", "requesterIngress", "options", "quota");

    @Override
    public Class<MarketRequester> kind() {
        return MarketRequester.class;
    }

    @Override
    public Optional<String> problem(MarketRequester root) {
        return account(root).problem();
    }

    @Override
    public List<Resource> support(MarketRequester root) {
        return account(root).support();
    }

    @Override
    public List<Desired> components(MarketRequester root, Context context) {
        MarketRequester.Spec spec = root.specOrEmpty();
        MarketParts parts = new MarketParts(account(root), context);
        Desired requester = parts.acting(
                ComponentType.REQUESTER,
                "requester",
                Requester.Spec.EMPTY
                        .withPolicyEngineRef(MarketParts.POLICY_ENGINE)
                        .withBidderDIDs(spec.bidderDids())
                        .withSuspendParticipation(spec.suspend())
                        .withComms(spec.comms())
                        .withOther(Map.of("policy", Json.tree(DEFAULT_POLICY))));

        List<Desired> all = new ArrayList<>();
        all.add(parts.policyEngine());
        parts.pds().ifPresent(all::add);
        all.add(requester);
        all.addAll(parts.expose(requester, "http", Exposure.Mode.INGRESS));
        all.addAll(parts.exposePds());
        return all;
    }

    @Override
    public List<String> ignoredFields(MarketRequester root) {
        return Stream.concat(
                        Fields.present(root.specOrEmpty(), IGNORED),
                        account(root).ignoredFields())
                .toList();
    }

    @Override
    public List<Kind<?>> workloads() {
        return List.of(Kind.of(Infra.class), Kind.of(EphemeralInfra.class), Kind.of(ComputeContract.class));
    }

    private static Account account(MarketRequester root) {
        MarketRequester.Spec spec = root.specOrEmpty();
        return new Account("requester", spec.identity(), spec.network(), spec.association());
    }
}
