package dev.hotloop.shell.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.host.Escapes;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.function.Consumer;

/** Passes on what any command prints, stock ones too, as whole lines of plain text. Closing ends the last line. */
public final class SafeOutput extends OutputStream {
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final Consumer<String> screen;

    public SafeOutput(Consumer<String> screen) {
        this.screen = screen;
    }

    @Override
    public void write(int next) {
        write(new byte[] {(byte) next}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        StringBuilder whole = new StringBuilder();
        for (int i = offset; i < offset + length; i++) {
            if (bytes[i] == '\n') {
                whole.append(Escapes.line(line.toString(UTF_8).replace("\t", "    ")))
                        .append('\n');
                line.reset();
            } else {
                line.write(bytes[i]);
            }
        }
        if (!whole.isEmpty()) {
            screen.accept(whole.toString());
        }
    }

    @Override
    public synchronized void close() {
        if (line.size() > 0) {
            write('\n');
        }
    }
}
