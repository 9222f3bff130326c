package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.storage.RealName;
import java.util.List;

/** Who sent a request, as the real server names them: the administrator, or a service account of some workspace. */
record Caller(String user, List<String> groups) {
    static final Caller ADMIN = new Caller("admin", List.of("system:masters"));

    private static final String SERVICE_ACCOUNT = "system:serviceaccount:";

    boolean isAdmin() {
        return equals(ADMIN);
    }

    /** Whether it may enter a logical cluster at all, which a service account may only where it was made. */
    boolean mayEnter(String cluster) {
        return isAdmin() || user.startsWith(SERVICE_ACCOUNT + RealName.of(cluster, ""));
    }

    /** As its own workspace would name it. */
    @Override
    public String toString() {
        return user.replaceFirst("(?<=^" + SERVICE_ACCOUNT + ")[a-z0-9]+--", "");
    }
}
