package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Makes a {@link Service} reachable, on its host or through an ingress. */
@ApiKind(group = Groups.EXPOSURE, plural = "exposures", export = Exports.EXPOSURES)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.ready")
@Column(name = "Mode", path = ".spec.mode")
@Column(name = "Address", path = ".status.address")
@Column(name = "Service", path = ".spec.serviceRef", wide = true)
public record Exposure(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, ExposureWithers {

    public static Exposure of(Meta metadata, Spec spec) {
        return new Exposure(metadata, spec, null);
    }

    /**
     * What to expose, and where.
     *
     * @param serviceRef The name of the Service.
     * @param mode Whether it is reached on its host or through an ingress.
     */
    public record Spec(
            String serviceRef,
            @OneOf(Mode.class) String mode,
            @OmitEmpty @Nullable String hostname,
            @OmitEmpty @Nullable String path,
            @NotRequired Tls tls,
            @NotRequired Access auth,
            @OmitEmpty @Nullable String ingressRef,
            @OmitEmpty @Nullable String ingressAddress,
            @OmitEmpty @Nullable String ingressDial,
            @OmitEmpty @Nullable String publicHost,
            @OmitEmpty boolean suspend)
            implements ExposureSpecWithers {
        public static final Spec EMPTY = ExposureSpecWithers.empty();

        public Spec {
            tls = Objects.requireNonNullElse(tls, Tls.EMPTY);
            auth = Objects.requireNonNullElse(auth, Access.EMPTY);
        }

        public static Spec of(String serviceRef, String mode) {
            return EMPTY.withServiceRef(serviceRef).withMode(mode);
        }
    }

    public record Tls(
            @OmitEmpty boolean enabled,
            @OmitEmpty @Nullable String certRef,
            @OmitEmpty @Nullable String caBundle,
            List<String> hostnames)
            implements ExposureTlsWithers {
        public static final Tls EMPTY = ExposureTlsWithers.empty();

        public Tls {
            hostnames = List.copyOf(hostnames);
        }
    }

    public record Access(@OmitEmpty boolean required, List<String> allowedDIDs) implements ExposureAccessWithers {
        public static final Access EMPTY = ExposureAccessWithers.empty();

        public Access {
            allowedDIDs = List.copyOf(allowedDIDs);
        }
    }

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty boolean ready,
            @OmitEmpty @Nullable String address,
            @OmitEmpty @Nullable String endpoint,
            @Nullable JsonNode ingress,
            List<Condition> conditions)
            implements ExposureStatusWithers {
        public static final Status EMPTY = ExposureStatusWithers.empty();

        public Status {
            ingress = Copies.ofTree(ingress);
            conditions = List.copyOf(conditions);
        }
    }

    public static final class Mode {
        public static final String LOCAL = "local";
        public static final String INGRESS = "ingress";

        private Mode() {}
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String READY = "Ready";
        public static final String FAILED = "Failed";

        private Phase() {}
    }
}
