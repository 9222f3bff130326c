package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.ApiException;

/** Tells the other hosts which jars are wanted. */
record OtherHosts(Inventory inventory) {

    /**
     * Makes what serves the bundle here the wanted version. The change has been made, so a failure only adds to its
     * message.
     *
     * @param required false after an undeploy
     * @return empty, or a sentence for that message
     */
    String tell(String symbolicName, boolean required) {
        try {
            inventory.services().admin().requireOnAllHosts(symbolicName, required);
            return "";
        } catch (ApiException | DeployException e) {
            return " The other hosts have not been told (" + Causes.of(e) + "). Once that is put right, "
                    + (required ? "deploy this version" : "undeploy") + " again.";
        }
    }

    /**
     * Asks for the bundle's work, so that a host that stands by can try a new version in real waves. What is wanted then is
     * the main version with the new one beside it, which only this host has.
     *
     * @return false if the main version here is not the wanted one, as when another host has tried the new one already
     */
    boolean takeOver(String symbolicName) {
        try {
            return inventory.decisions().of(symbolicName).canary() == null
                    && inventory.services().admin().requireIfMainIsWanted(symbolicName);
        } catch (ApiException | DeployException unreachable) {
            return false;
        }
    }
}
