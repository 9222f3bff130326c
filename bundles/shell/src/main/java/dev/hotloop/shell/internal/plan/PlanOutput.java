package dev.hotloop.shell.internal.plan;

import dev.hotloop.runtime.admin.Plan;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One format of a plan. Not thread-safe. */
public interface PlanOutput extends Closeable {
    void add(Plan.Change change);

    void add(Plan.Failure failure);

    /** @param lines gets text that is safe for a terminal */
    void print(Plan totals, Consumer<String> lines) throws IOException;

    /** A line that starts with - for each old value, and one with + for each new value. */
    static List<String> diff(List<Plan.Field> fields) {
        List<String> lines = new ArrayList<>();
        for (Plan.Field field : fields) {
            if (field.before() != null) {
                lines.add("- " + field.path() + ": " + field.before());
            }
            if (field.after() != null) {
                lines.add("+ " + field.path() + ": " + field.after());
            }
            if (field.before() == null && field.after() == null) {
                lines.add("  " + field.path());
            }
        }
        return lines;
    }
}
