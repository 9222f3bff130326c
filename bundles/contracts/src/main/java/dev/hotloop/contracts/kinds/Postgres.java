package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A PostgreSQL server on a host. */
@ApiKind(group = Groups.MAIN, plural = "postgreses", export = Exports.HOST_PROCESSES)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Version", path = ".status.version")
@Column(name = "Message", path = ".status.message", wide = true)
public record Postgres(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, PostgresWithers {

    public static Postgres of(Meta metadata, Spec spec) {
        return new Postgres(metadata, spec, null);
    }

    /**
     * What is asked for.
     *
     * @param databases The names of the databases to make.
     * @param deleteData Whether the data is wiped when this object is deleted.
     */
    public record Spec(
            @OmitEmpty @Nullable String version,
            @OmitEmpty @Nullable String dataDir,
            List<String> databases,
            List<String> settings,
            @OmitEmpty boolean deleteData)
            implements PostgresSpecWithers {
        public static final Spec EMPTY = PostgresSpecWithers.empty();

        public Spec {
            databases = List.copyOf(databases);
            settings = List.copyOf(settings);
        }
    }

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty long observedGeneration,
            @OmitEmpty @Nullable String message,
            @OmitEmpty @Nullable String version,
            @OmitEmpty @Nullable String dataDir,
            @OmitEmpty @Nullable String socketDir,
            @OmitEmpty @Nullable String user,
            @OmitEmpty @Nullable String dsn,
            @OmitEmpty @Nullable String hostProcess,
            @OmitEmpty @Nullable String readyAt,
            @Nullable JsonNode runtime,
            List<Condition> conditions)
            implements PostgresStatusWithers {
        public static final Status EMPTY = PostgresStatusWithers.empty();

        public Status {
            runtime = Copies.ofTree(runtime);
            conditions = List.copyOf(conditions);
        }
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String STARTING = "Starting";
        public static final String READY = "Ready";
        public static final String FAILED = "Failed";
        public static final String DELETING = "Deleting";

        private Phase() {}
    }
}
