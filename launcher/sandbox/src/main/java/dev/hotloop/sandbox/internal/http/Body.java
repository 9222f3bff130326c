package dev.hotloop.sandbox.internal.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.apache.hc.core5.http.HttpEntity;
import org.jspecify.annotations.Nullable;

/** The content of a request or reply. Nobody changes the bytes. */
@SuppressWarnings("ArrayRecordComponent") // Bodies are passed on and never compared.
public record Body(String contentType, byte[] bytes) {
    public static final Body EMPTY = new Body("", new byte[0]);

    /** Whether the content type holds this word, such as {@code json} or {@code apply-patch}. */
    public boolean is(String word) {
        return contentType.contains(word);
    }

    public boolean isEmpty() {
        return bytes.length == 0;
    }

    static Body of(@Nullable HttpEntity entity) throws IOException {
        if (entity == null) {
            return EMPTY;
        }
        try (InputStream in = entity.getContent()) {
            return new Body(Objects.requireNonNullElse(entity.getContentType(), ""), in.readAllBytes());
        }
    }
}
