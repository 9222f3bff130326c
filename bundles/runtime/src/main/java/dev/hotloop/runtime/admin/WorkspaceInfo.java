package dev.hotloop.runtime.admin;

import java.util.List;

/**
 * A workspace, with the exports in use that it binds.
 *
 * @param served false if the host's settings leave it out, or another host has it
 */
public record WorkspaceInfo(String path, String cluster, List<String> exports, boolean served) {}
