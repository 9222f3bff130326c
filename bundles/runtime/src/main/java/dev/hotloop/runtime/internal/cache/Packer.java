package dev.hotloop.runtime.internal.cache;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs the objects of one store against a {@link Dictionary} of earlier ones. It takes new samples each time that the
 * count of states has grown fourfold, so it follows a kind whose objects change shape, and few dictionaries ever exist.
 * Thread-safe.
 */
public final class Packer {
    /** For fewer states than this, a dictionary would take more room than it saves. */
    static final int FIRST_SAMPLE = 128;

    private static final int DICTIONARY_BYTES = 16 << 10;
    private static final int SAMPLE_BYTES = 4 << 10;

    private @Nullable Dictionary dictionary;
    private ByteArrayOutputStream samples = new ByteArrayOutputStream(0);
    private long states;
    private long nextSample = FIRST_SAMPLE;

    Packer() {}

    /** That of Secrets packs nothing, since samples stay in the heap after their objects have been deleted. */
    public static Packer of(ApiResource kind) {
        Packer packer = new Packer();
        if (kind.toString().equals("secrets")) {
            packer.nextSample = Long.MAX_VALUE;
        }
        return packer;
    }

    /** The same state, packed if that makes it smaller. */
    Stored pack(Stored object) {
        if (!object.hasContent() || object.size() > Dictionary.LONGEST) {
            return object;
        }
        Dictionary latest = learn(object);
        return latest == null ? object : object.packedBy(latest);
    }

    private synchronized @Nullable Dictionary learn(Stored object) {
        if (++states >= nextSample) {
            samples.write(object.bytes(), 0, Math.min(object.size(), SAMPLE_BYTES));
            if (samples.size() >= DICTIONARY_BYTES) {
                dictionary = new Dictionary(samples.toByteArray());
                samples = new ByteArrayOutputStream(0);
                nextSample = 4 * states;
            }
        }
        return dictionary;
    }
}
