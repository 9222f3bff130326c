package dev.hotloop.observability.internal;

import dev.hotloop.host.Escapes;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Diagnostics;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.admin.KeyInfo;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** The files of the status page, and the data that its script asks for every second. */
final class StatusPage {
    private static final int BUSIEST = 8;
    private static final int FAILING = 20;
    private static final JsonMapper JSON = JsonMapper.builder()
            .addModule(new SimpleModule()
                    .addSerializer(String.class, new EscapingSerializer())
                    .addKeySerializer(String.class, new EscapingKeySerializer()))
            .enable(DateTimeFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .build();

    record Status(
            long time,
            HostInfo host,
            long workspaces,
            int watches,
            long objects,
            List<ControllerInfo> controllers,
            List<Timeline.Sample> samples,
            List<Timeline.Swap> swaps,
            List<WorkspaceLoads.Load> busiest,
            List<KeyInfo> failing,
            Diagnostics diagnostics) {}

    private StatusPage() {}

    static Reply file(String name, String type) throws IOException {
        try (InputStream file = Objects.requireNonNull(StatusPage.class.getResourceAsStream("/page/" + name), name)) {
            return new Reply(200, type + "; charset=utf-8", file.readAllBytes());
        }
    }

    /** @param after the time of the last sample that the page has */
    static Reply data(HostView view, Recorder recorder, long after) {
        List<WatchInfo> watches = view.watches();
        Status status = new Status(
                recorder.clock.millis(),
                view.host(),
                view.workspaces().stream().filter(WorkspaceInfo::served).count(),
                watches.size(),
                watches.stream().mapToLong(WatchInfo::objects).sum(),
                view.controllers(),
                recorder.timeline.samplesAfter(after),
                recorder.timeline.swaps(),
                recorder.workspaces.busiest(BUSIEST),
                view.admin()
                        .map(admin -> recorder.failures.failing(admin, FAILING))
                        .orElse(List.of()),
                view.diagnostics());
        return new Reply(200, "application/json", JSON.writeValueAsBytes(status));
    }

    private static final class EscapingKeySerializer extends ValueSerializer<String> {
        @Override
        public void serialize(String key, JsonGenerator json, SerializationContext context) {
            json.writeName(Escapes.line(key));
        }
    }

    private static final class EscapingSerializer extends ValueSerializer<String> {
        @Override
        public void serialize(String text, JsonGenerator json, SerializationContext context) {
            json.writeString(Escapes.line(text));
        }
    }
}
