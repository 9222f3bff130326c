package dev.hotloop.compose.internal.recipes;

import dev.hotloop.contracts.kinds.Groups;
import dev.hotloop.contracts.kinds.IdentityMode;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.Network;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.RootIdentity;
import dev.hotloop.contracts.kinds.Vault;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who a root is on the market.
 *
 * @param role {@code bidder} or {@code requester}; it names the support objects
 */
record Account(String role, RootIdentity identity, @Nullable Network network) {
    private static final List<String> MODES = List.of(
            IdentityMode.LOCAL_REPO,
            IdentityMode.PDS_ACCOUNT,
            IdentityMode.OAUTH_BROWSER,
            IdentityMode.OAUTH_QR,
            IdentityMode.OAUTH_DELEGATED);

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
                MarketIdentity.of(
                        Meta.named(role),
                        MarketIdentity.Spec.of(mode())
                                .withHandle(identity.handle())
                                .withPdsUrl(identity.pdsUrl())));
    }
}
