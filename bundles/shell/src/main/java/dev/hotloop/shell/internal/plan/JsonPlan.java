package dev.hotloop.shell.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.shell.internal.text.JsonText;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Every change and failure, one on each line. They wait in a file that has no name, so none is left after a crash. */
public final class JsonPlan implements PlanOutput {
    private static final char DELETION = 'd';
    private static final char OTHER_CHANGE = 'c';
    private static final char FAILURE = 'f';

    private final FileChannel file;
    private final Writer entries;
    private @Nullable IOException problem;

    public JsonPlan(Path directory) throws IOException {
        file = FileChannel.open(Files.createTempFile(directory, "plan", ""), READ, WRITE, DELETE_ON_CLOSE);
        entries = new BufferedWriter(Channels.newWriter(file, UTF_8));
    }

    @Override
    public void add(Plan.Change change) {
        add(change.verb().equals("delete") ? DELETION : OTHER_CHANGE, change, change.fields());
    }

    @Override
    public void add(Plan.Failure failure) {
        add(FAILURE, failure, failure.fields());
    }

    private void add(char section, Record entry, List<Plan.Field> fields) {
        ObjectNode json = JsonText.fieldsOf(entry).without("fields");
        json.put("diff", String.join("\n", PlanOutput.diff(fields)));
        try {
            entries.append(section).append(JsonText.oneLine(json)).append('\n');
        } catch (IOException e) {
            problem = e;
        }
    }

    @Override
    public void print(Plan totals, Consumer<String> lines) throws IOException {
        if (problem != null) {
            throw problem;
        }
        entries.flush();
        lines.accept("{");
        JsonText.fieldsOf(totals)
                .forEachEntry((name, value) -> lines.accept("  \"" + name + "\" : " + JsonText.oneLine(value) + ","));
        lines.accept("  \"changes\" : [");
        copy(List.of(DELETION, OTHER_CHANGE), lines);
        lines.accept("  ],");
        lines.accept("  \"failures\" : [");
        copy(List.of(FAILURE), lines);
        lines.accept("  ]");
        lines.accept("}");
    }

    private void copy(List<Character> sections, Consumer<String> lines) throws IOException {
        String previous = null;
        for (char section : sections) {
            BufferedReader reader = new BufferedReader(Channels.newReader(file.position(0), UTF_8));
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                if (line.charAt(0) == section) {
                    if (previous != null) {
                        lines.accept(previous + ",");
                    }
                    previous = "    " + line.substring(1);
                }
            }
        }
        if (previous != null) {
            lines.accept(previous);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
