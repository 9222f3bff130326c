package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store of secrets, backed by a server such as an {@link OpenBaoServer}. */
@ApiKind(group = Groups.MAIN, plural = "vaults", export = Exports.HOST_PROCESSES)
@Column(name = "Ready", path = ".status.ready")
@Column(name = "Sealed", path = ".status.sealed")
@Column(name = "Backend", path = ".spec.backendRef.name")
@Column(name = "Address", path = ".status.address")
public record Vault(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, VaultWithers {

    public static Vault of(Meta metadata, Spec spec) {
        return new Vault(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(ObjectRef backendRef) implements VaultSpecWithers {
        public static final Spec EMPTY = VaultSpecWithers.empty();
    }

    /** What was last observed. */
    public record Status(
            @OmitEmpty long observedGeneration,
            @OmitEmpty @Nullable String address,
            @OmitEmpty boolean ready,
            @OmitEmpty boolean initialized,
            @OmitEmpty boolean sealed,
            @OmitEmpty @Nullable String caBundle,
            @OmitEmpty @Nullable String version,
            List<Condition> conditions)
            implements VaultStatusWithers {
        public static final Status EMPTY = VaultStatusWithers.empty();

        public Status {
            conditions = List.copyOf(conditions);
        }
    }
}
