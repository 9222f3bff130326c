package dev.hotloop.sandbox.internal;

import java.io.IOException;

/** A backend whose programs are on this machine. */
public interface Servers {
    /** Where the programs came from, in words for the user. */
    String origin();

    /** Starts the servers, hands them to the lifetime, writes the kubeconfig and returns when they serve. */
    void start(SandboxDirectory directory, Lifetime lifetime) throws IOException, InterruptedException;
}
