package dev.hotloop.runtime.admin;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that answers an API server's calls to the bundles' webhooks. It knows no HTTP. Thread-safe, and no method
 * blocks. Futures complete on threads of the runtime, so do not block in a dependent stage.
 *
 * <table>
 *   <caption>The paths</caption>
 *   <tr><td>{@code /default/GROUP/VERSION/PLURAL}<td>{@link dev.hotloop.runtime.Defaulter}
 *   <tr><td>{@code /validate/GROUP/VERSION/PLURAL}
 *       <td>{@link dev.hotloop.runtime.Validator} and {@link dev.hotloop.runtime.DeleteValidator}
 *   <tr><td>{@code /convert/GROUP/PLURAL}<td>Conversion between the versions of a kind
 * </table>
 */
@ProviderType
public interface Webhooks {
    /** The paths at which some started version of a bundle has a webhook. */
    Set<String> paths();

    /** Completes when {@link #paths} may have changed. Call this first and read second, so as to miss nothing. */
    CompletableFuture<Void> nextChange();

    /**
     * Answers an AdmissionReview or a ConversionReview, both as JSON, within ten seconds. If no webhook has the path, or
     * it fails or is late, the answer is a refusal that says so. The future fails with an {@link
     * IllegalArgumentException} if the body is no review.
     */
    CompletableFuture<byte[]> review(String path, byte[] body);
}
