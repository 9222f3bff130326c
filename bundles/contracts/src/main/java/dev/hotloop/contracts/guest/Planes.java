package dev.hotloop.contracts.guest;

import dev.hotloop.runtime.Target;

/** Names the plane that a handle is opened for. */
public final class Planes {
    public static final String KIND = "GuestControlPlane";

    private Planes() {}

    /** The plane need not exist yet. */
    public static Target at(String workspace, String name) {
        return new Target(workspace, KIND, name);
    }
}
