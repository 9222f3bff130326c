package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The account that a root signs in with.
 *
 * @param mode localRepo, which is the default, pdsAccount, oauthBrowser, oauthQr or oauthDelegated.
 * @param pdsUrl The account's server. The mode pdsAccount needs it.
 */
public record RootIdentity(
        @OneOf(IdentityMode.class) @OmitEmpty @Nullable String mode,
        @OmitEmpty @Nullable String handle,
        @OmitEmpty @Nullable String pdsUrl,
        @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
        implements RootIdentityWithers {
    public static final RootIdentity EMPTY = RootIdentityWithers.empty();

    public RootIdentity {
        other = Copies.ofTrees(other);
    }
}
