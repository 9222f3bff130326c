package dev.hotloop.compose.internal.recipes;

import dev.hotloop.contracts.kinds.Groups;
import dev.hotloop.contracts.kinds.IdentityMode;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.Network;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.RootIdentity;
import dev.hotloop.contracts.kinds.Vault;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Who a root is on the market.
 *
 * @param role {@code bidder} or {@code requester}; it names the support objects
 * @param association the root's {@code spec.association}
 */
record Account(
        String role,
        RootIdentity identity,
        @Nullable Network network,
        @Nullable JsonNode association) {
    private static final List<String> MODES = List.of(
            IdentityMode.LOCAL_REPO,
            IdentityMode.PDS_ACCOUNT,
            IdentityMode.OAUTH_BROWSER,
            IdentityMode.OAUTH_QR,
            IdentityMode.OAUTH_DELEGATED);

    /** The fields of {@code spec.identity} that a MarketIdentity has. */
    private static final Set<String> IDENTITY_FIELDS = Set.of(
            "mode",
            "handle",
            "pdsUrl",
            "did",
            "association",
            "approvedAssociations",
            "rejectedAssociations",
            "sessionRef");

    private static final Set<String> ASSOCIATIONS =
            Set.of(MarketIdentity.Association.REQUIRE_APPROVAL, MarketIdentity.Association.SKIP);

    Account {
        // The schema lets a root have no spec at all.
        identity = Objects.requireNonNullElse(identity, RootIdentity.EMPTY);
    }

    static boolean isBlank(@Nullable String text) {
        return text == null || text.isBlank();
    }

    String mode() {
        String mode = identity.mode();
        return mode == null || mode.isEmpty() ? IdentityMode.LOCAL_REPO : mode;
    }

    boolean local() {
        return mode().equals(IdentityMode.LOCAL_REPO);
    }

    Optional<String> problem() {
        if (!MODES.contains(mode())) {
            return Optional.of(
                    "spec.identity.mode " + mode() + " is not supported. Use one of " + String.join(", ", MODES) + ".");
        }
        if (local() && (network == null || isBlank(network.plcDirectoryUrl()))) {
            return Optional.of("Identity mode localRepo needs a PLC directory. "
                    + "Set spec.network.plcDirectoryUrl, or choose another spec.identity.mode.");
        }
        if (mode().equals(IdentityMode.PDS_ACCOUNT) && isBlank(identity.pdsUrl())) {
            return Optional.of("Identity mode pdsAccount needs the account's server. Set spec.identity.pdsUrl.");
        }
        return Optional.empty();
    }

    ObjectRef vaultServer() {
        return ObjectRef.of("OpenBaoServer", role);
    }

    List<Resource> support() {
        return List.of(
                Vault.of(Meta.named(role), new Vault.Spec(vaultServer().withGroup(Groups.MAIN))),
                Untyped.of(Kind.of(MarketIdentity.class), Meta.named(role)).with("spec", identitySpec()));
    }

    /** The paths of the account's fields that reach no child. */
    Stream<String> ignoredFields() {
        boolean dropped = !Json.tree(association).isNull()
                && !identitySpec().path("association").equals(association);
        return Stream.concat(
                Fields.rest("spec.identity", identity, IDENTITY_FIELDS),
                dropped ? Stream.of("spec.association") : Stream.empty());
    }

    private ObjectNode identitySpec() {
        ObjectNode spec = Fields.pick(identity, IDENTITY_FIELDS).put("mode", mode());
        if (association != null && ASSOCIATIONS.contains(association.stringValue(""))) {
            spec.putIfAbsent("association", association);
        }
        return spec;
    }
}
