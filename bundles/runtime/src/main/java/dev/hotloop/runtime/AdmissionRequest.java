package dev.hotloop.runtime;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** The write that a {@link Validator}, {@link DeleteValidator} or {@link Defaulter} is asked about. */
@ProviderType
public interface AdmissionRequest<T> {
    enum Operation {
        CREATE,
        UPDATE,
        DELETE
    }

    /** Who writes, as the API server has authenticated them. */
    record User(String name, List<String> groups, Map<String, List<String>> extra) {}

    Operation operation();

    /** What is stored now. Empty for a create, and if it does not fit the class, so that a user can repair it. */
    Optional<T> oldObject();

    /** The workspace's path, such as {@code root:shop}. */
    String workspace();

    /** The workspace's opaque id. */
    String cluster();

    User user();

    /** Whether the server will store nothing, as for {@code kubectl --dry-run=server}. */
    boolean dryRun();

    /** Shows the user one line, whether or not the write is admitted. */
    void warn(String warning);
}
