package dev.hotloop.bench;

/** A controller that the contenders run, with its kind. */
enum Workload {
    /** Copies a number from the spec to the status. */
    COUNTER("counter", "Counter", "", 1),
    /** Has a finalizer, two ConfigMaps as children, a watched Secret and conditions. */
    SITE("site", "Site", "/namespaces/default", 4);

    static final String GROUP = "bench.hotloop.dev";
    static final String API_VERSION = GROUP + "/v1alpha1";

    /** The name of the controller and of its bundle. */
    final String id;

    final String kind;
    /** One object of the kind, with its children and its Secret. */
    final int objectsEach;

    private final String namespace;

    Workload(String id, String kind, String namespace, int objectsEach) {
        this.id = id;
        this.kind = kind;
        this.namespace = namespace;
        this.objectsEach = objectsEach;
    }

    /** The path of its objects in one workspace. */
    String path() {
        return "/apis/" + API_VERSION + namespace + "/" + id + "s";
    }

    /** The path of its objects in all workspaces of an endpoint. */
    String everywhere() {
        return "/clusters/*/apis/" + API_VERSION + "/" + id + "s";
    }
}
