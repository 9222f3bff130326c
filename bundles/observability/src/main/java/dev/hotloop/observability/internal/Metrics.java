package dev.hotloop.observability.internal;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;

import dev.hotloop.observability.internal.ControllerCounters.Result;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Diagnostics;
import dev.hotloop.runtime.admin.Diagnostics.LargeWorkspace;
import dev.hotloop.runtime.admin.Diagnostics.Leak;
import dev.hotloop.runtime.admin.Diagnostics.SlowWorkspace;
import dev.hotloop.runtime.admin.Diagnostics.Stall;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmClassLoadingMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.DoubleStream;

/** The answer to {@code /metrics}. Only a top few workspaces are named, so tenants cannot add series. */
final class Metrics {
    private static final PrometheusRegistry JVM = jvm();

    private final MetricFamilies families = new MetricFamilies(JVM.scrape());

    private record Row(ControllerInfo info, ControllerCounters counters) {
        DoubleStream running() {
            return info.runningFor().stream().mapToDouble(DurationHistogram::seconds);
        }
    }

    private Metrics() {}

    static Reply of(HostView view, Recorder recorder) throws IOException {
        List<Row> rows = view.controllers().stream()
                .map(info -> new Row(info, recorder.counters(info.name())))
                .toList();
        Metrics metrics = new Metrics();
        metrics.controllers(rows);
        metrics.queues(rows);
        metrics.requests(recorder.requests);
        metrics.reviews(recorder.reviews);
        metrics.watches(view.watches());
        Diagnostics diagnostics = view.diagnostics();
        metrics.stalls(rows, diagnostics.stalls());
        metrics.workspaces(diagnostics);
        metrics.leaks(diagnostics.leaks());
        metrics.host(view.host(), view.workspaces());

        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, metrics.families.snapshots());
        return new Reply(200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toByteArray());
    }

    private void controllers(List<Row> rows) {
        Map<Labels, Row> each = new HashMap<>();
        Map<Labels, Row> described = new HashMap<>();
        Map<Labels, Long> results = new HashMap<>();
        for (Row row : rows) {
            Labels name = Labels.of("controller", row.info.name());
            each.put(name, row);
            described.put(
                    name.add("bundle", row.info.bundle())
                            .add("version", row.info.version())
                            .add("state", row.info.state().toString()),
                    row);
            for (Result result : Result.values()) {
                results.put(name.add("result", result.label()), row.counters.count(result));
            }
        }
        families.counter(
                "controller_runtime_reconcile_total", "Reconciles that have ended.", results, Long::doubleValue);
        families.counter(
                "controller_runtime_reconcile_errors_total",
                "Reconciles that failed.",
                each,
                row -> row.counters.count(Result.ERROR));
        families.histogram(
                "controller_runtime_reconcile_time_seconds",
                "How long reconciles took.",
                each,
                row -> row.counters.took);
        families.gauge("controller_runtime_active_workers", "Reconciles that run now.", each, row -> row.info.active());
        families.gauge(
                "controller_runtime_max_concurrent_reconciles",
                "Reconciles that can run at once.",
                each,
                row -> row.info.workers());
        families.gauge(
                "hotloop_controller_status",
                "Always 1. The labels give the version that serves, and its state.",
                described,
                row -> 1);
        families.gauge(
                "hotloop_failing_objects", "Objects whose last reconcile failed.", each, row -> row.info.failing());
        families.counter(
                "hotloop_swaps_total",
                "Times that a version took over from another.",
                each,
                row -> row.counters.swaps.sum());
    }

    private void queues(List<Row> rows) {
        Map<Labels, Row> each = new HashMap<>();
        rows.forEach(row -> each.put(Labels.of("name", row.info.name(), "controller", row.info.name()), row));
        families.gauge("workqueue_depth", "Objects that wait for a worker.", each, row -> row.info.queued());
        families.counter(
                "workqueue_adds_total",
                "Objects queued that were not queued already.",
                each,
                row -> row.counters.adds.sum());
        families.counter(
                "workqueue_retries_total",
                "Reconciles after which the object was due to run again.",
                each,
                row -> row.counters.count(Result.ERROR)
                        + row.counters.count(Result.REQUEUE)
                        + row.counters.count(Result.REQUEUE_AFTER));
        families.histogram(
                "workqueue_queue_duration_seconds",
                "How long objects waited for a worker.",
                each,
                row -> row.counters.waited);
        families.histogram(
                "workqueue_work_duration_seconds", "How long a worker had an object.", each, row -> row.counters.took);
        families.gauge(
                "workqueue_unfinished_work_seconds",
                "The ages of the running reconciles, added up.",
                each,
                row -> row.running().sum());
        families.gauge(
                "workqueue_longest_running_processor_seconds",
                "The age of the oldest running reconcile.",
                each,
                row -> row.running().max().orElse(0));
    }

    private void reviews(Map<String, RequestCounters.Counts> reviews) {
        Map<Labels, LongAdder> answers = new HashMap<>();
        Map<Labels, RequestCounters.Counts> times = new HashMap<>();
        reviews.forEach((path, counts) -> {
            Labels webhook = Labels.of("webhook", path);
            times.put(webhook, counts);
            counts.statuses().forEach((status, count) -> answers.put(webhook.add("code", status.toString()), count));
        });
        families.counter("controller_runtime_webhook_requests_total", "Reviews answered.", answers, LongAdder::sum);
        families.histogram(
                "controller_runtime_webhook_latency_seconds",
                "How long reviews took.",
                times,
                RequestCounters.Counts::took);
    }

    private void requests(RequestCounters requests) {
        Map<Labels, LongAdder> answers = new HashMap<>();
        Map<Labels, RequestCounters.Counts> times = new HashMap<>();
        requests.all().forEach((target, counts) -> {
            Labels host = Labels.of("host", target.host());
            times.put(host.add("verb", target.method()), counts);
            counts.statuses()
                    .forEach((status, count) -> answers.put(
                            host.add("method", target.method())
                                    .add("code", status == 0 ? "<error>" : status.toString()),
                            count));
        });
        families.counter("rest_client_requests_total", "Requests to API servers.", answers, LongAdder::sum);
        families.histogram(
                "rest_client_request_duration_seconds",
                "How long API servers took to answer.",
                times,
                RequestCounters.Counts::took);
    }

    private void watches(List<WatchInfo> watches) {
        Map<Labels, List<WatchInfo>> each = watches.stream()
                .collect(groupingBy(watch ->
                        Labels.of("export", watch.export(), "kind", watch.kind(), "endpoint", watch.endpoint())));
        families.gauge(
                "hotloop_watch_up",
                "1 while it watches, 0 while it lists or retries.",
                each,
                same -> same.stream().allMatch(watch -> watch.state().equals("watching")) ? 1 : 0);
        families.gauge(
                "hotloop_watch_objects",
                "Objects that the watch holds in the cache.",
                each,
                same -> same.stream().mapToInt(WatchInfo::objects).sum());
        families.counter(
                "hotloop_watch_lists_total",
                "Times that the watch has listed everything.",
                each,
                same -> same.stream().mapToDouble(WatchInfo::lists).sum());
    }

    private void stalls(List<Row> rows, List<Stall> stalls) {
        Map<Labels, Stall> each = new HashMap<>();
        rows.forEach(row ->
                each.put(Labels.of("controller", row.info.name()), new Stall(row.info.name(), false, 0, List.of())));
        stalls.forEach(stall -> each.replace(Labels.of("controller", stall.controller()), stall));
        families.gauge(
                "hotloop_controller_stalled",
                "1 while the controller makes no progress in any workspace.",
                each,
                stall -> stall.everywhere() ? 1 : 0);
        families.gauge(
                "hotloop_stalled_workspaces",
                "Workspaces in which the controller is stalled.",
                each,
                Stall::workspaces);
    }

    private void workspaces(Diagnostics diagnostics) {
        Map<Labels, SlowWorkspace> slowest = new HashMap<>();
        diagnostics
                .slowest()
                .forEach(slow ->
                        slowest.put(Labels.of("workspace", slow.workspace(), "controller", slow.controller()), slow));
        families.gauge(
                "hotloop_slowest_workspace_reconcile_seconds",
                "The running or the last reconcile, whichever is longer.",
                slowest,
                slow -> DurationHistogram.seconds(slow.reconcile()));
        families.gauge(
                "hotloop_slowest_workspace_wait_seconds",
                "How long the oldest queued object has waited.",
                slowest,
                slow -> DurationHistogram.seconds(slow.waiting()));
        Map<Labels, LargeWorkspace> largest = new HashMap<>();
        diagnostics.largest().forEach(large -> largest.put(Labels.of("workspace", large.workspace()), large));
        families.gauge(
                "hotloop_largest_workspace_bytes",
                "Heap that the cached objects take.",
                largest,
                LargeWorkspace::bytes);
        families.gauge("hotloop_largest_workspace_objects", "Cached objects.", largest, LargeWorkspace::objects);
    }

    private void leaks(List<Leak> leaks) {
        Map<Labels, Leak> each = new HashMap<>();
        leaks.forEach(leak -> each.put(Labels.of("bundle", leak.bundle(), "version", leak.version()), leak));
        families.gauge("hotloop_leaked_threads", "Threads that a retired version left running.", each, Leak::threads);
        families.gauge(
                "hotloop_leaked_class_loaders",
                "Class loaders of a retired version that are not collected.",
                each,
                Leak::classLoaders);
    }

    private void host(HostInfo host, List<WorkspaceInfo> workspaces) {
        Map<Labels, Long> counts = new HashMap<>();
        workspaces.stream()
                .collect(partitioningBy(WorkspaceInfo::served, counting()))
                .forEach((served, count) -> counts.put(Labels.of("served", served.toString()), count));
        boolean works = Set.of("active", "sharded").contains(host.role());
        families.gauge("hotloop_workspaces", "Workspaces that bind an export in use.", counts, Long::doubleValue);
        families.gauge(
                "hotloop_ready", "1 if /readyz passes.", Map.of(Labels.EMPTY, host), each -> each.ready() ? 1 : 0);
        families.gauge(
                "leader_election_master_status",
                "0 on a host that stands by, else 1.",
                Map.of(Labels.of("name", "hotloop"), works),
                each -> each ? 1 : 0);
    }

    /** Not the library's whole set: some of it registers listeners, which would outlive this bundle. */
    private static PrometheusRegistry jvm() {
        PrometheusRegistry registry = new PrometheusRegistry();
        ProcessMetrics.builder().register(registry);
        JvmMemoryMetrics.builder().register(registry);
        JvmGarbageCollectorMetrics.builder().register(registry);
        JvmThreadsMetrics.builder().register(registry);
        JvmClassLoadingMetrics.builder().register(registry);
        return registry;
    }
}
