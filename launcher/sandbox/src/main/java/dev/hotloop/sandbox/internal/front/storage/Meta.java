package dev.hotloop.sandbox.internal.front.storage;

import tools.jackson.databind.JsonNode;

/** Reads the metadata of an object as a workspace shows it. */
public final class Meta {
    public static final String CLUSTER = "kcp.io/cluster";
    public static final String PATH = "kcp.io/path";

    private Meta() {}

    public static String cluster(JsonNode object) {
        return Json.text(object, "metadata", "annotations", CLUSTER);
    }

    public static String path(JsonNode object) {
        return Json.text(object, "metadata", "annotations", PATH);
    }

    public static String name(JsonNode object) {
        return Json.text(object, "metadata", "name");
    }

    public static String uid(JsonNode object) {
        return Json.text(object, "metadata", "uid");
    }

    /** The resource version, or 0. With one etcd beneath, a later write always has a greater one. */
    public static long version(JsonNode object) {
        String version = Json.text(object, "metadata", "resourceVersion");
        return version.isEmpty() ? 0 : Long.parseLong(version);
    }

    public static boolean isDeleting(JsonNode object) {
        return !Json.text(object, "metadata", "deletionTimestamp").isEmpty();
    }
}
