package dev.hotloop.observability.internal;

import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Diagnostics;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.admin.State;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Reads the state of the host, also while its runtime is absent.
 *
 * @param admin empty while the runtime is stopped or being replaced
 * @param started whether the launcher has started every feature
 */
record HostView(Optional<Admin> admin, boolean started) {
    static final String NO_RUNTIME = "The runtime is not running. `hotloop ctl scr:list` and the log say why.";

    HostInfo host() {
        HostInfo host = admin.map(Admin::host).orElseGet(() -> new HostInfo(false, "", "", "", List.of(NO_RUNTIME)));
        if (host.ready() && started) {
            return host;
        }
        List<String> problems = new ArrayList<>(host.problems());
        if (!started) {
            problems.add("The host is still starting its features.");
        } else if (problems.isEmpty()) {
            problems.add("The host has not yet settled its role with the other hosts.");
        }
        return new HostInfo(false, host.server(), host.provider(), host.role(), problems);
    }

    /** One for each name. A second bundle that claims a name is refused, and the one that has the name is listed. */
    List<ControllerInfo> controllers() {
        Map<String, ControllerInfo> byName = new TreeMap<>();
        for (ControllerInfo each : admin.map(Admin::controllers).orElse(List.of())) {
            byName.merge(each.name(), each, (first, second) -> first.state() == State.FAILED ? second : first);
        }
        return List.copyOf(byName.values());
    }

    Diagnostics diagnostics() {
        return admin.map(Admin::diagnostics).orElse(Diagnostics.NONE);
    }

    List<WatchInfo> watches() {
        return admin.map(Admin::watches).orElse(List.of());
    }

    List<WorkspaceInfo> workspaces() {
        return admin.map(Admin::workspaces).orElse(List.of());
    }
}
