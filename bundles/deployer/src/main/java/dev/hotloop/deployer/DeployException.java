package dev.hotloop.deployer;

/** A change was refused or undone. The message names the cause and the remedy. */
public final class DeployException extends RuntimeException {
    public DeployException(String message) {
        super(message);
    }
}
