package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;
import org.jspecify.annotations.Nullable;

/** Where a component keeps its files. */
public record Storage(
        @OmitEmpty @Nullable String dataDir,
        @OmitEmpty @Nullable String blobsDir,
        @OmitEmpty @Nullable String certsDir) implements StorageWithers {
    public static final Storage EMPTY = StorageWithers.empty();
}
