package dev.hotloop.connection;

import static dev.hotloop.connection.Kubeconfig.orEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.AuthInfo;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The request headers for a kubeconfig user's password and impersonation. */
final class UserHeaders {
    private UserHeaders() {}

    static List<Map.Entry<String, String>> of(AuthInfo user, Kubeconfig.Entry entry) {
        List<Map.Entry<String, String>> headers = impersonation(user);
        if (!headers.isEmpty() && orEmpty(user.getAs()).isEmpty()) {
            throw entry.wrong("sets as-uid, as-groups or as-user-extra without as. Name the user to impersonate.");
        }
        // HttpCore would send a question mark in place of some other characters, which names someone else.
        if (!headers.stream().allMatch(header -> header.getValue().matches("[\\x20-\\x7e]*"))) {
            throw entry.wrong("impersonates a name that is not printable ASCII. Use that identity's own credentials.");
        }
        if (!orEmpty(user.getUsername()).isEmpty()) {
            String login = user.getUsername() + ":" + Objects.requireNonNullElse(user.getPassword(), "");
            headers.add(
                    Map.entry("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8))));
        }
        return List.copyOf(headers);
    }

    private static List<Map.Entry<String, String>> impersonation(AuthInfo user) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        headers.add(Map.entry("Impersonate-User", orEmpty(user.getAs())));
        headers.add(Map.entry("Impersonate-Uid", orEmpty(user.getAsUid())));
        headers.removeIf(header -> header.getValue().isEmpty());
        user.getAsGroups().forEach(group -> headers.add(Map.entry("Impersonate-Group", group)));
        user.getAsUserExtra().forEach((key, values) -> {
            String name = "Impersonate-Extra-" + URLEncoder.encode(key, UTF_8).replace("+", "%20");
            values.forEach(value -> headers.add(Map.entry(name, value)));
        });
        return headers;
    }
}
