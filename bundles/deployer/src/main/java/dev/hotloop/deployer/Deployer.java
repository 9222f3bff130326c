package dev.hotloop.deployer;

import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Plan;
import java.nio.file.Path;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that changes which jar of a bundle runs. Thread-safe: changes run one at a time, and a call returns when its
 * change has ended. Interrupting the caller does not call the change off. A change that fails throws
 * {@link DeployException} and leaves the version that was running in place.
 *
 * <p>A {@code name} is a bundle's short or symbolic name, or the name of one of its controllers.
 */
@ProviderType
public interface Deployer {
    /**
     * Finds the jar that an operator names, and downloads it if that is an {@code oci://} or {@code https://} address.
     * Waits for no change.
     *
     * @param directory what a relative path starts from
     */
    LocalJar fetch(String source, Path directory) throws InterruptedException;

    /**
     * Returns once the version has passed its last wave.
     *
     * @param where {@link Workspaces#ALL}, or the workspaces of a canary
     */
    Change deploy(Path jar, Workspaces where, DeployOptions options, Caller caller) throws InterruptedException;

    /** Makes every check of {@link #deploy} that runs none of the jar's code, and changes nothing. */
    Preview preview(Path jar, Workspaces where, Caller caller) throws InterruptedException;

    /**
     * Runs the jar's controllers over the live objects and tells the listener what they would do. It writes nothing, and
     * is not recorded in the history. Plans run one at a time, and hold up no change.
     */
    Plan plan(Path jar, Workspaces where, Caller caller, Plan.Listener listener) throws InterruptedException;

    /** Gives every workspace to the canary, in waves. */
    Change promote(String name, DeployOptions options, Caller caller) throws InterruptedException;

    /** Ends the waves or the canary if there are any, and otherwise goes back one version. */
    Change rollback(String name, Caller caller) throws InterruptedException;

    /** Forgets the bundle's deployed jars. It returns to the distribution's version, or else is uninstalled. */
    Change undeploy(String name, Caller caller) throws InterruptedException;

    /** Waits for the end of a change whose id was given to {@link Caller#restarting}. */
    Change await(String id) throws InterruptedException;

    /** The latest changes to all bundles, failed ones included, oldest first. */
    List<Change> history();

    /** Like {@link #history()}, for one bundle. */
    List<Change> history(String name);

    /** The bundles that have a deployed jar or a canary. */
    List<Deployment> deployments();

    /** The stored decisions that cannot be followed, each in one line with its remedy. */
    List<String> problems();
}
