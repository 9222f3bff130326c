package dev.hotloop.deployer;

import java.util.List;

/**
 * What a deploy would do.
 *
 * @param from the running version, or empty for a new bundle
 * @param method "install" for a new bundle, "swap" or "canary" for one that starts beside the running
 *     version, "restart" for one that starts after the running version has stopped
 * @param controllers those of the running version
 * @param restarts the other bundles that would restart
 */
public record Preview(
        String bundle, String from, String to, String method, List<String> controllers, List<String> restarts) {}
