package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.internal.source.Downloads;
import dev.hotloop.deployer.internal.source.Source;
import dev.hotloop.deployer.internal.source.SourceException;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The parts of the deployer that Releases use. Changes go through the executor, like all others.
 *
 * @param wake has the Releases looked at again
 */
record ReleaseTools(
        Inventory inventory,
        Operations operations,
        DeployExecutor executor,
        Supplier<Downloads> downloads,
        Runnable wake) {

    HostServices services() {
        return inventory.services();
    }

    /**
     * Why the setting {@code sources} does not allow the address, if it does not.
     *
     * @throws SourceException if it is no address
     */
    Optional<String> refusal(String address) {
        Source source = Source.parse(address);
        StringBuilder refusal = new StringBuilder(
                source + " is under no prefix in `sources`. Add one to etc/" + DeployerConfig.PID + ".cfg.");
        String[] prefixes = services().settings().sources();
        for (int i = 0; i < prefixes.length; i++) {
            try {
                if (!prefixes[i].isBlank() && source.isUnder(prefixes[i])) {
                    return Optional.empty();
                }
            } catch (SourceException e) {
                refusal.append(" Its entry ")
                        .append(i + 1)
                        .append(" is ignored. ")
                        .append(e.getMessage());
            }
        }
        return Optional.of(refusal.toString());
    }
}
