package dev.hotloop.contracts.guest;

import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import java.util.List;
import java.util.Optional;

/**
 * All that one plane needs from its workspace. Immutable. The objects carry no {@code resourceVersion}, so that two
 * values differ only if their content does.
 *
 * @param uid the plane's
 * @param spec the plane's
 * @param did of the plane's MarketIdentity, or empty while unknown
 * @param issuer the address of the plane's ingress Exposure, or empty while unknown
 * @param openBao the status of the plane's OpenBaoServer; empty if there is none, or the vault is remote
 * @param computeVMs all of the workspace, terminating ones too, sorted by name
 * @param grants likewise
 * @param problems references in the spec that were not followed, each in one line with its remedy
 */
public record Inputs(
        String uid,
        GuestControlPlane.Spec spec,
        String did,
        String issuer,
        Optional<OpenBaoServer.Status> openBao,
        List<ComputeVM> computeVMs,
        List<GuestIdentityGrant> grants,
        List<String> problems) {

    public Inputs {
        computeVMs = List.copyOf(computeVMs);
        grants = List.copyOf(grants);
        problems = List.copyOf(problems);
    }

    /** A copy, because a status holds JSON trees, which one listener could change under another. */
    @Override
    public Optional<OpenBaoServer.Status> openBao() {
        return openBao.map(status -> status.withSealed(status.sealed()));
    }

    /** The VMs, as {@link Hub#retain} takes them. */
    public List<VmId> vmIds() {
        return computeVMs.stream().map(VmId::of).toList();
    }
}
