package dev.hotloop.compose.internal.recipes;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A deployment that offers compute. */
public final class MarketBidderRecipe implements Recipe<MarketBidder> {
    private static final String DEFAULT_POLICY = "bidder-tangled-vouch";

    /** The fields of {@code spec.kcp} that a GuestControlPlane has. */
    private static final Set<String> KCP_FIELDS = Set.of(
            "hostKeyRef",
            "guestLoginMount",
            "role",
            "grantSyncSeconds",
            "issuerRetrySeconds",
            "hostKeyAttempts",
            "relayEnabled");

    private static final Set<String> IGNORED =
            Set.of("ingress", "guestNetwork", "firecracker", "signingKeyRotation", "options", "quota");

    @Override
    public Class<MarketBidder> kind() {
        return MarketBidder.class;
    }

    @Override
    public Optional<String> problem(MarketBidder root) {
        return account(root).problem();
    }

    @Override
    public List<Resource> support(MarketBidder root) {
        return account(root).support();
    }

    @Override
    public List<Desired> components(MarketBidder root, Context context) {
        MarketBidder.Spec spec = root.specOrEmpty();
        MarketParts parts = new MarketParts(account(root), context);
        Desired plane =
                parts.acting(ComponentType.GUEST_CONTROL_PLANE, "guest-kcp", Fields.pick(spec.kcp(), KCP_FIELDS));
        Desired bidder = parts.acting(
                ComponentType.BIDDER,
                "bidder",
                Bidder.Spec.EMPTY
                        .withPolicyEngineRef(MarketParts.POLICY_ENGINE)
                        .withBidderDIDs(spec.bidderDids())
                        .withSuspendParticipation(spec.suspend())
                        .withPolicy(Account.isBlank(spec.policy()) ? DEFAULT_POLICY : spec.policy())
                        .withOperator(spec.operator())
                        .withComputeKinds(spec.computeKinds())
                        .withComms(spec.comms()));

        List<Desired> all = new ArrayList<>();
        parts.pds().ifPresent(all::add);
        all.addAll(List.of(parts.policyEngine(), plane, bidder));
        all.addAll(parts.expose(bidder, "market", Exposure.Mode.INGRESS));
        all.addAll(parts.expose(plane, "http", Exposure.Mode.INGRESS));
        all.addAll(parts.exposePds());
        return all;
    }

    @Override
    public List<String> ignoredFields(MarketBidder root) {
        MarketBidder.Spec spec = root.specOrEmpty();
        return Stream.of(
                        Fields.present(spec, IGNORED),
                        Fields.rest("spec.kcp", spec.kcp(), KCP_FIELDS),
                        account(root).ignoredFields())
                .flatMap(paths -> paths)
                .toList();
    }

    @Override
    public List<Kind<?>> workloads() {
        return List.of(Kind.of(ComputeVM.class));
    }

    private static Account account(MarketBidder root) {
        MarketBidder.Spec spec = root.specOrEmpty();
        return new Account("bidder", spec.identity(), spec.network(), spec.association());
    }
}
