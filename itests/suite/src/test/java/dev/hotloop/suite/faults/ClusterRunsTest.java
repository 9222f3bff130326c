package dev.hotloop.suite.faults;

import dev.hotloop.testkit.Hotloop;
import java.util.UUID;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClusterRunsTest extends LifeCycleRuns {
    private static final String HOSTS =
            "root:hosts-" + UUID.randomUUID().toString().substring(0, 8);

    @RegisterExtension
    static final Hotloop hotloop = ClusterLife.configure(Hotloop.withoutHost("cluster", "simulator"), HOSTS)
            .exports(ClusterLife.EXPORTS.toArray(String[]::new));

    @Override
    Hotloop hotloop() {
        return hotloop;
    }

    @Override
    LifeCycle prepare() {
        return new ClusterLife(hotloop, HOSTS, this::create);
    }
}
