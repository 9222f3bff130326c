package dev.hotloop.guestcontrolplane.internal.feed;

import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.Names;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one plane's inputs. With the client of a reconcile that takes no request, as all {@link #KINDS} are watched. */
public final class InputReader {
    public static final List<Kind<?>> KINDS = List.of(
            Kind.of(ComputeVM.class),
            Kind.of(GuestIdentityGrant.class),
            Kind.of(MarketIdentity.class),
            Kind.of(OpenBaoServer.class),
            Kind.of(Exposure.class));

    private static final String DEFAULT_VAULT = "bidder";
    private static final String REMOTE_VAULT = "RemoteOpenBao";

    private final Client client;
    private final List<String> problems = new ArrayList<>();

    private InputReader(Client client) {
        this.client = client;
    }

    /** Decodes all of the workspace's VMs and grants. */
    static Inputs read(GuestControlPlane plane, Client client) {
        return read(plane, client, vms(), grants());
    }

    static Inputs read(
            GuestControlPlane plane,
            Client client,
            DecodedList<ComputeVM> vms,
            DecodedList<GuestIdentityGrant> grants) {
        return new InputReader(client).inputsOf(plane, vms.read(client), grants.read(client));
    }

    static DecodedList<ComputeVM> vms() {
        return new DecodedList<>(ComputeVM.class, vm -> vm.withMetadata(unversioned(vm.metadata())));
    }

    static DecodedList<GuestIdentityGrant> grants() {
        return new DecodedList<>(GuestIdentityGrant.class, grant -> grant.withMetadata(unversioned(grant.metadata())));
    }

    public static String uidOf(GuestControlPlane plane) {
        return Objects.requireNonNull(plane.metadata().uid(), "A stored object has a UID");
    }

    private Inputs inputsOf(GuestControlPlane plane, List<ComputeVM> vms, List<GuestIdentityGrant> grants) {
        GuestControlPlane.Spec spec = plane.specOrEmpty();
        String did = identity(spec)
                .flatMap(name -> get(client, MarketIdentity.class, name))
                .map(identity -> trimmed(identity.statusOrEmpty().did()))
                .orElse("");
        String issuer = get(client, Exposure.class, Names.ingressExposure(Planes.KIND, plane.name()))
                .map(exposure -> trimmed(exposure.statusOrEmpty().address()))
                .orElse("");
        Optional<OpenBaoServer.Status> openBao = vault(spec.vaultRef())
                .flatMap(name -> get(client, OpenBaoServer.class, name))
                .map(OpenBaoServer::statusOrEmpty);
        return new Inputs(uidOf(plane), spec, did, issuer, openBao, vms, grants, problems);
    }

    private Optional<String> identity(GuestControlPlane.Spec spec) {
        return spec.identity() == null
                ? localName("spec.pdsRef", spec.pdsRef())
                : localName("spec.identity.marketIdentityRef", spec.identity().marketIdentityRef());
    }

    private Optional<String> vault(@Nullable ObjectRef ref) {
        if (ref == null || ref.name().isBlank()) {
            return Optional.of(DEFAULT_VAULT);
        }
        boolean remote = ref.kind().trim().equalsIgnoreCase(REMOTE_VAULT)
                || ref.name().trim().startsWith(REMOTE_VAULT + "/");
        return remote ? Optional.empty() : localName("spec.vaultRef", ref);
    }

    /** A reference into another workspace is not followed, or any tenant could read its neighbours' objects. */
    private Optional<String> localName(String field, @Nullable ObjectRef ref) {
        if (ref == null || ref.name().isBlank()) {
            return Optional.empty();
        }
        String workspace = trimmed(ref.workspace());
        if (!workspace.isEmpty() && !workspace.equals(client.workspace())) {
            problems.add(field + " points into " + workspace + ", but a plane reads only its own workspace. Name an"
                    + " object in " + client.workspace() + ".");
            return Optional.empty();
        }
        return Optional.of(ref.name().trim());
    }

    static <T> Optional<T> get(Client client, Class<T> kind, String name) {
        try {
            return client.get(kind, name);
        } catch (ApiException.NotBound none) {
            return Optional.empty();
        }
    }

    static <T> List<T> list(Client client, Class<T> kind) {
        try {
            return client.list(kind);
        } catch (ApiException.NotBound none) {
            return List.of();
        }
    }

    private static Meta unversioned(Meta meta) {
        return new Meta(
                meta.name(),
                meta.namespace(),
                meta.uid(),
                null,
                meta.generation(),
                meta.creationTimestamp(),
                meta.deletionTimestamp(),
                meta.labels(),
                meta.annotations(),
                meta.ownerReferences(),
                meta.finalizers(),
                null);
    }

    private static String trimmed(@Nullable String text) {
        return text == null ? "" : text.trim();
    }
}
