package dev.hotloop.framework;

import java.time.Duration;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.condition.Condition;
import org.osgi.util.tracker.ServiceTracker;

/** The points of a start at which the launcher and the deployer wait for each other. Each is a Condition service. */
enum StartCondition {
    /** The deployer has put the deployed jars in place of the features' own. */
    DEPLOYED("hotloop.deployed"),
    /** The launcher has started every feature. */
    STARTED("hotloop.started");

    private final String id;

    StartCondition(String id) {
        this.id = id;
    }

    void announce(BundleContext context) {
        context.registerService(
                Condition.class, Condition.INSTANCE, FrameworkUtil.asDictionary(Map.of(Condition.CONDITION_ID, id)));
    }

    boolean await(BundleContext context, Duration limit) {
        ServiceTracker<Condition, Condition> tracker =
                new ServiceTracker<>(context, Frameworks.filter("(" + Condition.CONDITION_ID + "=" + id + ")"), null);
        tracker.open();
        try {
            return tracker.waitForService(limit.toMillis()) != null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new HostException("the start of the host was interrupted", e);
        } finally {
            tracker.close();
        }
    }
}
