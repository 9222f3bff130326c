package dev.hotloop.deployer.internal;

import java.util.Collection;
import java.util.Objects;
import org.osgi.framework.Bundle;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/** Keeps other bundles from importing a planned copy's classes, and that copy from importing its running version's. */
final class PlanWiring implements ResolverHook {
    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
        Bundle user = requirement.getRevision().getBundle();
        candidates.removeIf(capability -> {
            Bundle provider = capability.getRevision().getBundle();
            boolean sameName = Objects.equals(provider.getSymbolicName(), user.getSymbolicName());
            return !provider.equals(user) && (Bundles.isPlanned(provider) || (sameName && Bundles.isPlanned(user)));
        });
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> collisions) {}

    @Override
    public void end() {}
}
