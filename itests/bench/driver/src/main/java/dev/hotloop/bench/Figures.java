package dev.hotloop.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Collects samples, and prints each measure's median and range as a Markdown table. */
final class Figures {
    private final String title;
    private final Set<String> contenders;
    private final Map<String, Map<String, List<Double>>> samples = new LinkedHashMap<>();

    /** The ratio is that of the first contender's median to the second's. */
    Figures(String title, String subject, String peer) {
        this.title = title;
        this.contenders = new LinkedHashSet<>(List.of(subject, peer));
    }

    void add(String measure, String contender, double value) {
        System.err.printf(Locale.ROOT, "%s | %s | %s | %.3f%n", title, measure, contender, value);
        contenders.add(contender);
        samples.computeIfAbsent(measure, absent -> new LinkedHashMap<>())
                .computeIfAbsent(contender, absent -> new ArrayList<>())
                .add(value);
    }

    /** By nearest rank. */
    static double percentile(List<Double> values, int percent) {
        List<Double> sorted = values.stream().sorted().toList();
        return sorted.get(Math.max(0, (int) Math.ceil(sorted.size() * percent / 100.0) - 1));
    }

    void print() {
        List<String> names = List.copyOf(contenders);
        System.out.printf("%n### %s%n%n| Measure | %s | Ratio |%n", title, String.join(" | ", names));
        System.out.println("|---".repeat(names.size() + 2) + "|");
        samples.forEach((measure, of) -> {
            List<Double> subject = of.get(names.get(0));
            List<Double> peer = of.get(names.get(1));
            System.out.printf(
                    "| %s | %s | %s |%n",
                    measure,
                    names.stream()
                            .map(name -> cell(of.getOrDefault(name, List.of())))
                            .collect(Collectors.joining(" | ")),
                    subject == null || peer == null ? "" : number(percentile(subject, 50) / percentile(peer, 50)));
        });
    }

    private static String cell(List<Double> values) {
        if (values.size() < 2) {
            return values.isEmpty() ? "" : number(values.get(0));
        }
        return number(percentile(values, 50)) + " (" + number(percentile(values, 0)) + "–"
                + number(percentile(values, 100)) + ")";
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, value >= 100 || value == Math.rint(value) ? "%,.0f" : "%.3g", value);
    }
}
