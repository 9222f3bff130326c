package dev.hotloop.observability.internal;

import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Collects the metrics of one scrape in the Prometheus client's model. Each series is one entry of a map by labels. */
final class MetricFamilies {
    private final List<MetricSnapshot> all = new ArrayList<>();

    MetricFamilies(MetricSnapshots first) {
        first.forEach(all::add);
    }

    <T> void counter(String name, String help, Map<Labels, T> series, ToDoubleFunction<T> value) {
        // The writer adds the suffix again.
        var family =
                CounterSnapshot.builder().name(name.replaceFirst("_total$", "")).help(help);
        series.forEach((labels, each) -> family.dataPoint(CounterDataPointSnapshot.builder()
                .labels(labels)
                .value(value.applyAsDouble(each))
                .build()));
        all.add(family.build());
    }

    <T> void gauge(String name, String help, Map<Labels, T> series, ToDoubleFunction<T> value) {
        var family = GaugeSnapshot.builder().name(name).help(help);
        series.forEach((labels, each) -> family.dataPoint(GaugeDataPointSnapshot.builder()
                .labels(labels)
                .value(value.applyAsDouble(each))
                .build()));
        all.add(family.build());
    }

    <T> void histogram(String name, String help, Map<Labels, T> series, Function<T, DurationHistogram> value) {
        var family = HistogramSnapshot.builder().name(name).help(help);
        series.forEach((labels, each) -> {
            DurationHistogram durations = value.apply(each);
            family.dataPoint(HistogramDataPointSnapshot.builder()
                    .labels(labels)
                    .classicHistogramBuckets(ClassicHistogramBuckets.of(durations.bounds(), durations.counts()))
                    .sum(durations.sum())
                    .build());
        });
        all.add(family.build());
    }

    MetricSnapshots snapshots() {
        return new MetricSnapshots(all);
    }
}
