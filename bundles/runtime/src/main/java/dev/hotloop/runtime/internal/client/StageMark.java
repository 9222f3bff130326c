package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.merge.Patch;
import dev.hotloop.runtime.internal.merge.Schema;
import dev.hotloop.runtime.spi.Stage;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The initializer or terminator in the status of one workspace's LogicalCluster, which holds it in its {@link Stage}. */
public final class StageMark {
    private final Remote remote;
    private final Stage stage;
    private final String field;
    /** Such as {@code 2mhyp0u7fp9ww93k:team}. */
    private final String name;

    private StageMark(Remote remote, Stage stage) {
        this.remote = remote;
        this.stage = stage;
        this.field = stage.phase().role + "s";
        // The URL ends in /NAME/clusters/CLUSTER. The type's name alone could be that of another workspace's type.
        String[] path = URI.create(remote.url()).getPath().split("/", -1);
        this.name = path[path.length - 3];
    }

    /**
     * Null unless the workspace waits for it. kcp shows a workspace for a moment after its mark was removed.
     *
     * @param client as {@link Clients#open} made it
     */
    public static @Nullable StageMark on(Stored logicalCluster, Stage stage, Client client) {
        WorkspaceClient own = (WorkspaceClient) client;
        Remote remote =
                new Locator(own.clients(), own.session(), own.cluster(), own.workspace()).forReading(stage.kind());
        StageMark mark = remote == null ? null : new StageMark(remote, stage);
        return mark != null && mark.isIn(logicalCluster.tree()) ? mark : null;
    }

    /** Lets the workspace go on. */
    public void remove() {
        Update update = new Update(remote, stage.kind(), remote.key("", "cluster"), null, Part.STATUS);
        update.<@Nullable Stored>attempt(current -> {
            if (current == null || !isIn(current.tree())) {
                return null;
            }
            ObjectNode before = current.tree();
            ObjectNode after = before.deepCopy();
            after.withObjectProperty("status").withArrayProperty(field).removeIf(this::isThis);
            // The virtual workspace has no schema for this kind.
            Patch patch = new Patch(before).change(Schema.UNTYPED, before, after);
            return update.patch(current, after, remote.session().fieldManager(), patch);
        });
    }

    private boolean isIn(JsonNode logicalCluster) {
        return logicalCluster.path("status").path(field).valueStream().anyMatch(this::isThis);
    }

    private boolean isThis(JsonNode entry) {
        return entry.asString("").equals(name);
    }
}
