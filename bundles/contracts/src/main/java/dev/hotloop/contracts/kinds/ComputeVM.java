package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Range;
import dev.hotloop.runtime.schema.Unique;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A guest that a bidder runs for a requester. */
@ApiKind(group = Groups.MAIN, plural = "computevms", export = Exports.COMPUTE_VMS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "CPUs", path = ".spec.vm.cpus")
@Column(name = "Memory", path = ".spec.vm.mem")
@Column(name = "Address", path = ".status.addresses.guest")
@Column(name = "Requester", path = ".spec.requester.did", wide = true)
@Column(name = "Message", path = ".status.message", wide = true)
public record ComputeVM(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, ComputeVMWithers {

    public static ComputeVM of(Meta metadata, Spec spec) {
        return new ComputeVM(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            ObjectRef backendRef,
            Machine vm,
            VmOwner owner,
            UserData userData,
            VmRequester requester,
            @Nullable StrongRef accept,
            @OmitEmpty int stopGraceSeconds,
            @OmitEmpty @Nullable String associationExpiresAt,
            @Unique List<Integer> hostPorts,
            @Nullable Contract contract,
            @Nullable Release release,
            @Nullable Image image,
            @Nullable GuestLogin guestLogin,
            @Nullable Sandbox sandbox,
            @Nullable GuestNetwork guestNetwork)
            implements ComputeVMSpecWithers {
        public static final Spec EMPTY = ComputeVMSpecWithers.empty();

        public Spec {
            hostPorts = List.copyOf(hostPorts);
        }

        public static Spec of(
                ObjectRef backendRef, Machine vm, VmOwner owner, UserData userData, VmRequester requester) {
            return EMPTY.withBackendRef(backendRef)
                    .withVm(vm)
                    .withOwner(owner)
                    .withUserData(userData)
                    .withRequester(requester);
        }
    }

    public record Machine(int cpus, String mem, String disk, String role) implements ComputeVMMachineWithers {}

    public record VmOwner(String handle) implements ComputeVMVmOwnerWithers {}

    public record UserData(SecretRef vault) implements ComputeVMUserDataWithers {}

    public record VmRequester(
            String did, @OmitEmpty @Nullable String plc) implements ComputeVMVmRequesterWithers {
        public static VmRequester of(String did) {
            return ComputeVMVmRequesterWithers.empty().withDid(did);
        }
    }

    public record Contract(
            @NotRequired StrongRef receipt,
            @NotRequired StrongRef accept,
            @OmitEmpty @Nullable String submitEventUrl,
            @OmitEmpty @Nullable String acceptedAt)
            implements ComputeVMContractWithers {
        public static final Contract EMPTY = ComputeVMContractWithers.empty();

        public Contract {
            receipt = Objects.requireNonNullElse(receipt, StrongRef.EMPTY);
            accept = Objects.requireNonNullElse(accept, StrongRef.EMPTY);
        }
    }

    public record Release(String requestedAt, @Nullable StrongRef request) implements ComputeVMReleaseWithers {
        public static Release of(String requestedAt) {
            return ComputeVMReleaseWithers.empty().withRequestedAt(requestedAt);
        }
    }

    public record Image(@OmitEmpty boolean reuseStale) implements ComputeVMImageWithers {
        public static final Image EMPTY = ComputeVMImageWithers.empty();
    }

    public record GuestLogin(String mount, String bindSecretSha256) implements ComputeVMGuestLoginWithers {}

    public record Sandbox(
            String source,
            @OmitEmpty int timeoutSeconds,
            @OmitEmpty boolean net) implements ComputeVMSandboxWithers {
        public static Sandbox of(String source) {
            return ComputeVMSandboxWithers.empty().withSource(source);
        }
    }

    public record GuestNetwork(
            @Nullable Boolean lanUDP,
            @Nullable Boolean hostUDP,
            @Nullable PortRange webrtcUDPPorts,
            @Range(min = 0, max = 65535) @OmitEmpty int webrtcUDPPort)
            implements ComputeVMGuestNetworkWithers {
        public static final GuestNetwork EMPTY = ComputeVMGuestNetworkWithers.empty();
    }

    public record PortRange(
            @Range(min = 1024, max = 65535) int min,
            @Range(min = 1024, max = 65535) int max) implements ComputeVMPortRangeWithers {}

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty long observedGeneration,
            @Nullable Addresses addresses,
            @OmitEmpty @Nullable String bootedAt,
            @OmitEmpty @Nullable String message,
            @OneOf(LostReason.class) @OmitEmpty @Nullable String lostReason,
            @Nullable Market market,
            List<Condition> conditions)
            implements ComputeVMStatusWithers {
        public static final Status EMPTY = ComputeVMStatusWithers.empty();

        public Status {
            conditions = List.copyOf(conditions);
        }
    }

    public record Addresses(
            @OmitEmpty @Nullable String guest,
            @OmitEmpty @Nullable String host) implements ComputeVMAddressesWithers {
        public static final Addresses EMPTY = ComputeVMAddressesWithers.empty();
    }

    public record Market(@Nullable Guest guest, @Nullable Published published) implements ComputeVMMarketWithers {
        public static final Market EMPTY = ComputeVMMarketWithers.empty();
    }

    /** What the guest has reported of itself. */
    public record Guest(
            @OmitEmpty @Nullable String address,
            @OmitEmpty @Nullable String reportedAt,
            List<HostKey> hostKeys,
            List<ReportedNetwork> networks)
            implements ComputeVMGuestWithers {
        public static final Guest EMPTY = ComputeVMGuestWithers.empty();

        public Guest {
            hostKeys = List.copyOf(hostKeys);
            networks = List.copyOf(networks);
        }
    }

    public record HostKey(
            String type,
            String publicKey,
            @OmitEmpty @Nullable String fingerprint) implements ComputeVMHostKeyWithers {
        public static HostKey of(String type, String publicKey) {
            return ComputeVMHostKeyWithers.empty().withType(type).withPublicKey(publicKey);
        }
    }

    public record ReportedNetwork(
            String tag,
            @OneOf(NetKind.class) @OmitEmpty @Nullable String kind,
            String address,
            @OmitEmpty @Nullable String reportedAt)
            implements ComputeVMReportedNetworkWithers {
        public static ReportedNetwork of(String tag, String address) {
            return ComputeVMReportedNetworkWithers.empty().withTag(tag).withAddress(address);
        }
    }

    public record Published(
            @OmitEmpty @Nullable String onNetworkUri,
            @OmitEmpty @Nullable String hostKeysUri,
            List<PublishedNetwork> networks)
            implements ComputeVMPublishedWithers {
        public static final Published EMPTY = ComputeVMPublishedWithers.empty();

        public Published {
            networks = List.copyOf(networks);
        }
    }

    public record PublishedNetwork(
            String tag,
            @OneOf(NetKind.class) @OmitEmpty @Nullable String kind,
            String uri) implements ComputeVMPublishedNetworkWithers {
        public static PublishedNetwork of(String tag, String uri) {
            return ComputeVMPublishedNetworkWithers.empty().withTag(tag).withUri(uri);
        }
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String PREPARING = "Preparing";
        public static final String BOOTING = "Booting";
        public static final String RUNNING = "Running";
        public static final String RELEASING = "Releasing";
        public static final String LOST = "Lost";
        public static final String FAILED = "Failed";

        private Phase() {}
    }

    public static final class LostReason {
        public static final String HOST_REBOOTED = "HostRebooted";
        public static final String UNIT_GONE = "UnitGone";
        public static final String UNIT_FAILED = "UnitFailed";
        public static final String OOM_KILLED = "OOMKilled";
        public static final String VMM_EXITED = "VMMExited";
        public static final String GUEST_POWEROFF = "GuestPoweroff";
        public static final String IDENTITY_MISMATCH = "IdentityMismatch";

        private LostReason() {}
    }
}
