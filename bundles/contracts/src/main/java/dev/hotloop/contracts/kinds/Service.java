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

/** Something that a component serves. Not the Kubernetes built-in of that name. */
@ApiKind(group = Groups.EXPOSURE, plural = "services", export = Exports.EXPOSURES)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.ready")
@Column(name = "Protocol", path = ".spec.protocol")
@Column(name = "Kind", path = ".spec.targetRef.kind")
@Column(name = "Target", path = ".spec.targetRef.name")
public record Service(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, ServiceWithers {

    public static Service of(Meta metadata, Spec spec) {
        return new Service(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            ObjectRef targetRef,
            @OneOf(Protocol.class) String protocol,
            @OmitEmpty @Nullable String handler,
            @NotRequired Access auth,
            @OmitEmpty boolean suspend)
            implements ServiceSpecWithers {
        public static final Spec EMPTY = ServiceSpecWithers.empty();

        public Spec {
            auth = Objects.requireNonNullElse(auth, Access.EMPTY);
        }

        public static Spec of(ObjectRef targetRef, String protocol) {
            return EMPTY.withTargetRef(targetRef).withProtocol(protocol);
        }
    }

    public record Access(@OmitEmpty boolean required, List<String> allowedSubjects) implements ServiceAccessWithers {
        public static final Access EMPTY = ServiceAccessWithers.empty();

        public Access {
            allowedSubjects = List.copyOf(allowedSubjects);
        }
    }

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty boolean ready,
            List<String> endpoints,
            List<Condition> conditions)
            implements ServiceStatusWithers {
        public static final Status EMPTY = ServiceStatusWithers.empty();

        public Status {
            endpoints = List.copyOf(endpoints);
            conditions = List.copyOf(conditions);
        }
    }

    public static final class Protocol {
        public static final String HTTP = "http";
        public static final String WS = "ws";
        public static final String TCP = "tcp";
        public static final String SSH = "ssh";

        private Protocol() {}
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String READY = "Ready";
        public static final String FAILED = "Failed";

        private Phase() {}
    }
}
