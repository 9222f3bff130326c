package dev.hotloop.shell.internal.text;

import dev.hotloop.host.Escapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/** Aligned columns. A column that is empty in every row is left out. */
public final class Table {
    private static final int GAP = 2;

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    /** With no headings, the rows alone are shown. */
    public Table(String... headings) {
        this.headings = List.of(headings);
    }

    public void add(Object... cells) {
        rows.add(Arrays.stream(cells).map(cell -> Escapes.line(cell.toString())).toList());
    }

    /** @param ifEmpty what to say when there are no rows */
    public List<String> lines(String ifEmpty) {
        return rows.isEmpty() ? List.of(ifEmpty) : lines();
    }

    public List<String> lines() {
        List<List<String>> all = new ArrayList<>(rows);
        if (!headings.isEmpty()) {
            all.add(0, headings);
        }
        int[] widths = IntStream.range(0, rows.isEmpty() ? 0 : rows.get(0).size())
                .map(column -> widest(rows, column) == 0 ? 0 : widest(all, column))
                .toArray();
        return all.stream().map(row -> line(row, widths)).toList();
    }

    private static String line(List<String> row, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            if (widths[column] > 0) {
                line.append(row.get(column)).append(" ".repeat(widths[column] - width(row.get(column)) + GAP));
            }
        }
        return line.toString().stripTrailing();
    }

    private static int widest(List<List<String>> rows, int column) {
        return rows.stream().mapToInt(row -> width(row.get(column))).max().orElse(0);
    }

    private static int width(String cell) {
        return cell.codePoints().map(WCWidth::wcwidth).sum();
    }
}
