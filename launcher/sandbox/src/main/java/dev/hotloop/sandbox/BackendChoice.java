package dev.hotloop.sandbox;

import dev.hotloop.sandbox.internal.Lifetime;
import dev.hotloop.sandbox.internal.SandboxDirectory;
import dev.hotloop.sandbox.internal.Servers;
import dev.hotloop.sandbox.internal.Unavailable;
import dev.hotloop.sandbox.internal.UserEnvironment;
import dev.hotloop.sandbox.internal.kcp.Kcp;
import dev.hotloop.sandbox.internal.kube.Kube;
import dev.hotloop.sandbox.internal.kube.Programs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The backend that will run, its programs, and the reason for the choice. */
record BackendChoice(Backend backend, Servers servers, String reason) {

    static BackendChoice make(
            @Nullable Backend asked,
            SandboxDirectory directory,
            UserEnvironment user,
            Consumer<String> progress,
            Lifetime lifetime)
            throws IOException, InterruptedException {
        Optional<Backend> last = directory.lastBackend();
        Optional<Backend> variable = user.variable("HOTLOOP_BACKEND").map(Backend::named);
        List<Backend> candidates = List.of(Backend.values());
        List<String> reasons = new ArrayList<>();
        if (asked != null) {
            candidates = List.of(asked);
            reasons.add("as asked");
        } else if (variable.isPresent()) {
            candidates = List.of(variable.get());
            reasons.add("set by HOTLOOP_BACKEND");
        } else if (last.isPresent()) {
            // Falling back to the other backend would look as if every object had been lost.
            candidates = List.of(last.get());
            reasons.add("it holds this sandbox's objects");
        }

        List<String> remedies = new ArrayList<>();
        for (Backend backend : candidates) {
            try {
                Servers servers = find(backend, user, progress, lifetime);
                reasons.add(servers.origin());
                last.filter(other -> other != backend)
                        .ifPresent(other -> reasons.add("objects made on " + other + " stay with that backend"));
                return new BackendChoice(backend, servers, String.join("; ", reasons));
            } catch (Unavailable e) {
                reasons.add(e.getMessage());
                remedies.add(e.remedy());
            }
        }
        String subject =
                candidates.size() == 1 ? "the backend " + candidates.get(0) + " cannot" : "no sandbox backend can";
        throw new SandboxException(
                subject + " be had (" + String.join("; ", reasons) + "): " + String.join(", or ", remedies));
    }

    private static Servers find(Backend backend, UserEnvironment user, Consumer<String> progress, Lifetime lifetime)
            throws Unavailable, InterruptedException {
        return switch (backend) {
            case KCP -> Kcp.find(user, progress);
            case KUBE -> new Kube(Programs.find(user, progress, lifetime));
        };
    }
}
