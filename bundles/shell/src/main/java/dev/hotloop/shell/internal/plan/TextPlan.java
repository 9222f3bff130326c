package dev.hotloop.shell.internal.plan;

import dev.hotloop.host.Escapes;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.shell.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A plan for people: equal findings are one group, and deletions and failures come first. */
public final class TextPlan implements PlanOutput {
    private static final String BOLD = "1";
    private static final String RED = "31";
    private static final String GREEN = "32";
    private static final String YELLOW = "33";
    private static final int MOST_DETAILS = 40;

    private final boolean colours;
    private final Groups deletions = new Groups();
    private final Groups failures = new Groups();
    private final Groups updates = new Groups();
    private final Groups creations = new Groups();

    public TextPlan(boolean colours) {
        this.colours = colours;
    }

    @Override
    public void add(Plan.Change change) {
        String title = change.verb() + " " + change.kind() + (change.on().isEmpty() ? "" : " on " + change.on());
        String object = Text.name(change.namespace(), change.name());
        if (change.verb().equals("delete")) {
            deletions.add(title, "", List.of("- " + change.kind()), change.workspace(), object);
        } else {
            (change.verb().equals("create") ? creations : updates)
                    .add(title, paths(change.fields()), details(change.fields()), change.workspace(), object);
        }
    }

    @Override
    public void add(Plan.Failure failure) {
        String message = failure.message();
        List<String> details = new ArrayList<>(List.of("! " + message));
        details.addAll(details(failure.fields()));
        // A message names its object after the type of the exception, or after its first words.
        String[] words = message.split(" ", 3);
        failures.add(
                failure.controller() + " fails on " + failure.kind(),
                List.of(words[0], paths(failure.fields())),
                details,
                failure.workspace(),
                Text.name(failure.namespace(), failure.name()));
    }

    @Override
    public void print(Plan totals, Consumer<String> lines) {
        for (Groups section : List.of(deletions, failures, updates, creations)) {
            section.take().forEach(group -> print(group, lines));
        }
        totals.notes().forEach(note -> lines.accept(styled(YELLOW, note)));
        if (totals.leftOut() > 0) {
            lines.accept(
                    "Left out: what the running version does too, for " + Text.count(totals.leftOut(), "object") + ".");
        }
        String outcome = deletions.total() + failures.total() + updates.total() + creations.total() == 0
                ? "no changes"
                : deletions.total() + " to delete, " + updates.total() + " to update, " + creations.total()
                        + " to create, " + Text.count(failures.total(), "failure");
        lines.accept(styled(
                BOLD,
                "Planned " + count(totals.objects(), totals.workspaces()) + ": " + outcome + ". Nothing was written."));
    }

    private void print(Groups.Group group, Consumer<String> lines) {
        lines.accept(styled(BOLD, count(group.objects, group.workspaces.size()) + ": " + group.title));
        if (group.mixed) {
            lines.accept("    They differ; `-o json` has each. The first:");
        }
        for (String line : group.details) {
            lines.accept("    " + styled(line.startsWith("+") ? GREEN : line.startsWith("!") ? YELLOW : RED, line));
        }
        int more = group.objects - group.examples.size();
        lines.accept(Escapes.line(
                "    in " + String.join(", ", group.examples) + (more > 0 ? " and " + more + " more" : "")));
        lines.accept("");
    }

    @Override
    public void close() {}

    private static List<String> details(List<Plan.Field> fields) {
        List<String> lines = PlanOutput.diff(fields);
        if (lines.size() <= MOST_DETAILS) {
            return lines;
        }
        List<String> shown = new ArrayList<>(lines.subList(0, MOST_DETAILS));
        // The hash keeps changes apart that differ only in the lines that are not shown.
        shown.add("  and %d more lines (%08x)".formatted(lines.size() - MOST_DETAILS, lines.hashCode()));
        return shown;
    }

    private static List<String> paths(List<Plan.Field> fields) {
        return fields.stream().map(Plan.Field::path).toList();
    }

    private static String count(int objects, int workspaces) {
        return Text.count(objects, "object") + " in " + Text.count(workspaces, "workspace");
    }

    private String styled(String style, String text) {
        String safe = Escapes.line(text);
        return colours ? "\033[" + style + "m" + safe + "\033[0m" : safe;
    }
}
