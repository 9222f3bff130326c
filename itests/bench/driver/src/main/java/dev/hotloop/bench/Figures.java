package dev.hotloop.bench;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Collects samples. Closing it prints each measure's median and range as a Markdown table, so a part that fails still shows
 * what it has measured.
 */
final class Figures implements AutoCloseable {
    /** Every run adds its tables to it. */
    static final Path FILE = Path.of(System.getProperty("bench.folder"), "target", "figures.md");

    private final String title;
    private final String subject;
    private final List<String> peers;
    private final Set<String> used = new LinkedHashSet<>();
    private final Map<String, Map<String, List<Double>>> samples = new LinkedHashMap<>();

    /** A peer's cell ends with the ratio of the subject's median to its own. Other columns can be added, and have none. */
    Figures(String title, String subject, String... peers) {
        this.title = title;
        this.subject = subject;
        this.peers = List.of(peers);
    }

    void add(String measure, String column, double value) {
        System.err.printf(
                Locale.ROOT, "%tT %s | %s | %s | %.3f%n", System.currentTimeMillis(), title, measure, column, value);
        used.add(column);
        samples.computeIfAbsent(measure, absent -> new LinkedHashMap<>())
                .computeIfAbsent(column, absent -> new ArrayList<>())
                .add(value);
    }

    /** By nearest rank. */
    static double percentile(List<Double> values, int percent) {
        List<Double> sorted = values.stream().sorted().toList();
        return sorted.get(Math.max(0, (int) Math.ceil(sorted.size() * percent / 100.0) - 1));
    }

    static void publish(String text) throws IOException {
        System.out.println(text);
        Files.writeString(FILE, text + "\n", CREATE, APPEND);
    }

    @Override
    public void close() throws IOException {
        Set<String> columns = new LinkedHashSet<>(List.of(subject));
        columns.addAll(peers);
        columns.addAll(used);
        columns.retainAll(used);
        StringBuilder table = new StringBuilder("\n| " + title + " | " + String.join(" | ", columns) + " |\n");
        table.append("|---".repeat(columns.size() + 1)).append('|');
        samples.forEach((measure, row) -> {
            table.append("\n| ").append(measure).append(" |");
            columns.forEach(column -> table.append(cell(row, column)).append(" |"));
        });
        publish(table.toString());
    }

    private String cell(Map<String, List<Double>> row, String column) {
        List<Double> values = row.get(column);
        if (values == null) {
            return "";
        }
        double median = median(values);
        String cell = " " + number(median);
        if (values.size() > 1) {
            cell += " (" + number(percentile(values, 0)) + "–" + number(percentile(values, 100)) + ")";
        }
        List<Double> own = row.get(subject);
        return own != null && peers.contains(column) ? cell + " **" + number(median(own) / median) + "**" : cell;
    }

    private static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, value >= 100 || value == Math.rint(value) ? "%,.0f" : "%.3g", value);
    }
}
