package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;
import org.jspecify.annotations.Nullable;

/** Says where in a vault a secret is. */
public record SecretRef(
        @Nullable ObjectRef vault,
        String mount,
        String path,
        @OmitEmpty @Nullable String key) implements SecretRefWithers {
    public static SecretRef of(String mount, String path) {
        return SecretRefWithers.empty().withMount(mount).withPath(path);
    }
}
