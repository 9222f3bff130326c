package dev.hotloop.runtime;

/** The object that a handle is opened for. It need not exist. The parts are trimmed, and none may be blank. */
public record Target(String workspace, String kind, String name) {
    public Target {
        workspace = workspace.trim();
        kind = kind.trim();
        name = name.trim();
        if (workspace.isEmpty() || kind.isEmpty() || name.isEmpty()) {
            throw new IllegalArgumentException("A target needs a workspace, a kind and a name, but got '" + workspace
                    + "', '" + kind + "' and '" + name + "'.");
        }
    }
}
