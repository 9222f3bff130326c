package dev.hotloop.runtime.internal.topology;

import java.util.Map;

/** A workspace, and for each export that it binds the endpoint that serves it. */
public record Workspace(String cluster, String path, Map<String, Endpoint> endpoints) {}
