package dev.hotloop.suite.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.testkit.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A steady stream of changes to one note. Each change must be answered before the next is made, so a later event
 * cannot make up for a lost one. Closing fails if any change went unanswered.
 */
final class Traffic implements AutoCloseable {
    /** For each change in turn, the label of the version that answered it. */
    private final List<String> answers = new CopyOnWriteArrayList<>();

    private final Workspace workspace;
    private final Note note;
    private final CompletableFuture<Void> stream;
    private volatile boolean closed;

    Traffic(Workspace workspace, String name) {
        this.workspace = workspace;
        this.note = workspace.create(Note.of(name, 0));
        this.stream = CompletableFuture.runAsync(this::flow, work -> new Thread(work, "traffic").start());
    }

    /** The version that answers a change that is made from now on. */
    String answeredBy() {
        int next = answers.size() + 1;
        Operator.eventually(() -> assertThat(answers.size() > next || stream.isDone())
                .as("a change is answered")
                .isTrue());
        stream.getNow(null);
        return answers.get(next);
    }

    /** The versions that have answered, in order, without repeats in a row. */
    List<String> succession() {
        List<String> labels = new ArrayList<>();
        for (String label : answers) {
            if (labels.isEmpty() || !labels.get(labels.size() - 1).equals(label)) {
                labels.add(label);
            }
        }
        return labels;
    }

    @Override
    public void close() {
        closed = true;
        stream.join();
        workspace.delete(note);
    }

    private void flow() {
        while (!closed) {
            int number = answers.size() + 1;
            workspace.patch(note, "{\"spec\": {\"number\": " + number + "}}");
            answers.add(workspace
                    .await(note, live -> assertThat(live.status().number()).isEqualTo(number))
                    .status()
                    .by());
        }
    }
}
