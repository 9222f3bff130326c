package dev.hotloop.runtime.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class ListingTest {
    private static final String TIMEOUT = "no answer";

    private static final int BUFFER = 64 << 10;
    private static final String REST = """
            "extra":null,"items":[%s, %s],"metadata":{"resourceVersion":"7"}}""".formatted(object("a", "\\\"é]}"), object("b", ""));

    @Test
    void theBufferMayEndAtAnyByte() throws IOException {
        for (int cut = 0; cut <= REST.length() + 2; cut++) {
            String page = "{" + " ".repeat(BUFFER - 1 - cut) + REST;

            Listing listing = fetch(url -> page);

            assertThat(listing.resourceVersion()).isEqualTo("7");
            assertThat(listing.objects())
                    .map(object -> object.tree().path("text").asString())
                    .containsExactly("\"é]}", "");
        }
    }

    @Test
    void anObjectMayBeLargerThanTheBuffer() throws IOException {
        String text = "x".repeat(5 * BUFFER);

        Listing listing = fetch(url -> page("", object("large", text) + "," + object("small", "")));

        assertThat(listing.objects())
                .map(object -> object.tree().path("text").asString())
                .containsExactly(text, "");
    }

    @Test
    void aPageThatIsCutShortIsNeverTakenForAList() {
        String page = page("", object("a", ""));
        for (int length = 0; length < page.length(); length++) {
            String part = page.substring(0, length);
            assertThatIOException().isThrownBy(() -> fetch(url -> part));
        }
    }

    @Test
    void aListThatExpiresBetweenPagesIsAskedForWhole() throws IOException {
        Listing listing = fetch(url -> url.contains("continue=")
                ? null
                : url.contains("limit=")
                        ? page("more", object("deleted-since", ""))
                        : page("", object("a", "") + "," + object("b", "")));

        assertThat(listing.objects()).map(object -> object.key().name()).containsExactly("a", "b");
    }

    @Test
    void aPageThatIsTooLargeToBeAnsweredIsAskedForInSmallOnes() throws IOException {
        Listing listing = fetch(url -> url.contains("continue=rest")
                ? page("", object("c", ""))
                : url.contains("continue=large")
                        ? url.contains("limit=500") ? TIMEOUT : page("rest", object("b", ""))
                        : page("large", object("a", "")));

        assertThat(listing.objects()).map(object -> object.key().name()).containsExactly("a", "b", "c");
        assertThatIOException().isThrownBy(() -> fetch(url -> TIMEOUT));
    }

    private static String object(String name, String text) {
        return "{\"metadata\":{\"name\":\"" + name + "\"},\"text\":\"" + text + "\"}";
    }

    private static String page(String next, String items) {
        return "{\"metadata\":{\"resourceVersion\":\"7\",\"continue\":\"" + next + "\"},\"items\":[" + items + "]}";
    }

    /** A null page is a 410. */
    private static Listing fetch(UnaryOperator<String> pages) throws IOException {
        Server server = new Server() {
            @Override
            public Reply send(String method, String url, byte[] body) {
                throw new AssertionError(url);
            }

            @Override
            public InputStream stream(String url, Duration lasts) throws IOException {
                String page = pages.apply(url);
                if (page == null) {
                    throw new Refusal(new Reply(410, new byte[0], Duration.ZERO));
                }
                if (page.equals(TIMEOUT)) {
                    throw new IOException(page, new SocketTimeoutException());
                }
                return new ByteArrayInputStream(page.getBytes(UTF_8));
            }
        };
        return new Store(cluster -> false).fetch(server, "/things", "cluster", Bounds.NONE);
    }
}
