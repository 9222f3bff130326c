package dev.hotloop.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;

/**
 * One request to a shell and its answer, as frames: a type byte, a 32-bit length and that many bytes of UTF-8. The
 * client sends {@link #HELLO}, {@link #DIRECTORY}, and {@link #RUN} or {@link #COMPLETE}. The shell answers with any
 * number of other frames and ends with {@link #EXIT}. A client skips the types that it does not know. Any thread may send.
 */
public final class Connection implements Closeable {
    public static final String VERSION = "1";

    /** Holds {@link #VERSION}. */
    public static final char HELLO = 'h';
    /** What relative paths start from. */
    public static final char DIRECTORY = 'd';
    /** The words of a command. A single word is read as a whole command line. */
    public static final char RUN = 'r';
    /** Like {@link #RUN}, from a terminal that shows colours. */
    public static final char RUN_IN_COLOUR = 't';
    /** The words before the cursor. The answer has an {@link #OUT} frame for each thing that the last could become. */
    public static final char COMPLETE = 'c';

    public static final char OUT = 'o';
    public static final char ERR = 'e';
    /** The shell may restart. Should the connection end early, connect again and run these words for the outcome. */
    public static final char RESUME = 's';
    /** The exit status, in decimal. */
    public static final char EXIT = 'x';

    private static final int HEADER_BYTES = 5;
    private static final int LARGEST_FRAME = 64 << 20;
    private static final String BETWEEN_WORDS = "\0";

    public record Frame(char type, String text) {
        public List<String> words() {
            return List.of(text.split(BETWEEN_WORDS, -1));
        }
    }

    private final SocketChannel channel;

    public Connection(SocketChannel channel) {
        this.channel = channel;
    }

    /** The socket, or a link to it. Only the owner can enter its directory. */
    public static Path socketIn(Path home) {
        return home.resolve("data/ctl/socket");
    }

    public void send(char type, List<String> words) throws IOException {
        send(type, String.join(BETWEEN_WORDS, words));
    }

    public synchronized void send(char type, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        ByteBuffer frame = ByteBuffer.allocate(HEADER_BYTES + bytes.length)
                .put((byte) type)
                .putInt(bytes.length)
                .put(bytes)
                .flip();
        while (frame.hasRemaining()) {
            channel.write(frame);
        }
    }

    public Frame receive() throws IOException {
        ByteBuffer header = read(HEADER_BYTES);
        char type = (char) header.get();
        int length = header.getInt();
        if (length < 0 || length > LARGEST_FRAME) {
            throw new ProtocolException("A frame of " + length + " bytes");
        }
        return new Frame(type, UTF_8.decode(read(length)).toString());
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private ByteBuffer read(int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(length);
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new EOFException();
            }
        }
        return buffer.flip();
    }
}
