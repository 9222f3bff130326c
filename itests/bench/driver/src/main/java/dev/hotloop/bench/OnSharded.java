package dev.hotloop.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The live heap of hosts that divide the replay server's workspaces between them. */
final class OnSharded {
    private OnSharded() {}

    /** Returns the bytes of each, once they serve every workspace, have reconciled every object, and are quiet. */
    static List<Double> liveHeaps(ReplayServer server, List<Contender.Hotloop> hosts) throws IOException {
        List<Running> all = new ArrayList<>();
        try {
            for (Contender.Hotloop host : hosts) {
                all.add(host.start(OnReplay.JOB));
            }
            // A host that starts early takes more than its share, and gives it up later.
            List<Double> settled = List.of();
            while (!settled.equals(shares(all))) {
                Waiting.until("the hosts to divide the work", Duration.ofSeconds(1), () -> divided(server, all));
                settled = shares(all);
                all.forEach(Running::awaitQuiet);
            }
            List<Double> heaps = new ArrayList<>();
            for (int i = 0; i < all.size(); i++) {
                heaps.add(hosts.get(i).liveHeapBytes(all.get(i)));
            }
            return heaps;
        } finally {
            Waiting.forEach(all, hosts.size(), Running::close);
        }
    }

    private static boolean divided(ReplayServer server, List<Running> hosts) {
        List<Double> shares = shares(hosts);
        return !shares.contains(0.0)
                && shares.stream().mapToDouble(share -> share).sum() == server.workspaces
                && hosts.stream().mapToDouble(Running::reconciles).sum() >= server.objects;
    }

    private static List<Double> shares(List<Running> hosts) {
        return hosts.stream()
                .map(host -> host.metric("hotloop_workspaces", "served=\"true\""))
                .toList();
    }
}
