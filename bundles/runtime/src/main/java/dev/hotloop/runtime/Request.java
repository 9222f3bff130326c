package dev.hotloop.runtime;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names one object of a controller's kind. The requests that a controller is given are complete. One that it makes, in
 * a {@link Mapper} or for a {@link Queue}, needs either cluster or workspace; the cluster wins.
 *
 * @param cluster the workspace's opaque id. Key any state by this: a workspace that is made again keeps its path.
 * @param workspace the workspace's path, such as {@code root:shop}
 * @param namespace empty for a cluster-scoped kind
 * @param planning whether the reconcile is part of a {@linkplain Definition#plannable plan}, and must skip whatever it
 *     does other than through its client. Requests that differ only in this are equal.
 */
public record Request(
        String cluster,
        String workspace,
        String namespace,
        String name,
        @JsonIgnore boolean planning) {
    /** The name that stands for every object of the controller's kind in a workspace. */
    public static final String ALL = "*";

    @JsonCreator
    public Request(
            @JsonProperty("cluster") String cluster,
            @JsonProperty("workspace") String workspace,
            @JsonProperty("namespace") String namespace,
            @JsonProperty("name") String name) {
        this(cluster, workspace, namespace, name, false);
    }

    /** A cluster-scoped object in the workspace with that path. */
    public static Request at(String workspace, String name) {
        return new Request("", workspace, "", name);
    }

    /** A cluster-scoped object in the workspace with that id. */
    public static Request inCluster(String cluster, String name) {
        return new Request(cluster, "", "", name);
    }

    /** A cluster-scoped object in the same workspace as this one. */
    public Request sibling(String otherName) {
        return sibling("", otherName);
    }

    public Request sibling(String otherNamespace, String otherName) {
        return new Request(cluster, workspace, otherNamespace, otherName, planning);
    }

    /** Every object of the controller's kind in this workspace. */
    public Request all() {
        return sibling(ALL);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Request that
                && cluster.equals(that.cluster)
                && workspace.equals(that.workspace)
                && namespace.equals(that.namespace)
                && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return Objects.hash(cluster, workspace, namespace, name);
    }

    @Override
    public String toString() {
        return (workspace.isEmpty() ? cluster : workspace) + " "
                + (namespace.isEmpty() ? name : namespace + "/" + name);
    }
}
