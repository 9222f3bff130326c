package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.hotloop.runtime.schema.MaxLength;
import dev.hotloop.runtime.schema.OmitEmpty;
import org.jspecify.annotations.Nullable;

/**
 * Names an object, possibly in another workspace.
 *
 * @param workspace A workspace's path. Empty means that of the object which has the reference.
 */
public record ObjectRef(
        @OmitEmpty @Nullable String group,
        @MaxLength(63) String kind,
        @MaxLength(253) String name,
        @OmitEmpty @Nullable String workspace)
        implements ObjectRefWithers {
    public static ObjectRef of(String kind, String name) {
        return ObjectRefWithers.empty().withKind(kind).withName(name);
    }

    /** Whether it names nothing. Group and workspace do not count. */
    @JsonIgnore
    public boolean isZero() {
        return kind.isEmpty() && name.isEmpty();
    }

    /** Such as {@code root:a:Bidder.socialweb.computer/b}. An empty workspace or group is left out. */
    @Override
    public String toString() {
        String prefix = workspace == null || workspace.isEmpty() ? "" : workspace + ":";
        String suffix = group == null || group.isEmpty() ? "" : "." + group;
        return prefix + kind + suffix + "/" + name;
    }
}
