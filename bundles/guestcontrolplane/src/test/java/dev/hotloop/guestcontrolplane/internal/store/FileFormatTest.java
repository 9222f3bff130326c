package dev.hotloop.guestcontrolplane.internal.store;

import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.ALL;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.VM;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.event;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.fileOf;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.open;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.pending;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.queued;
import static dev.hotloop.guestcontrolplane.internal.store.Fixtures.vm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.guest.QueuedEvent;
import dev.hotloop.contracts.guest.RequesterEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileFormatTest {
    private static final String HEADERLESS = """
            {"seq":1,"uri":"at://a/1","cid":"c1"}
            {"seq":2,"uri":"at://a/2","cid":"c2","record":{"html":"\\u003cb\\u003e","n":1.50}}
            { "record": [1, 2], "cid": "c4", "later": {"uri": "x"}, "uri": "at://a/4", "seq": 4 }
            """;

    @TempDir
    Path dir;

    @Test
    void filesAreWrittenAsDocumented() throws IOException {
        try (StateDirectory hub = open(dir)) {
            hub.append(VM, new RequesterEvent("at://a/1", "c1", "{\"secret\": 1}"), ALL);
            hub.append(VM, new RequesterEvent("at://a/2", "c2", "{ \"a b\" :\n[ 1 ] }"), ALL);
            hub.acknowledge(VM, 1, ALL);
            hub.append(VM, new RequesterEvent("at://a/3", "c3", "true"), ALL);
        }

        assertThat(Files.readString(fileOf(dir, VM))).isEqualTo("""
                {"format":1,"vm":"web","uid":"uid-3w","lastSeq":2}
                {"seq":1,"uri":"at://a/1","cid":"c1"}
                {"seq":2,"uri":"at://a/2","cid":"c2","record":{"a b":[1]}}
                {"seq":3,"uri":"at://a/3","cid":"c3","record":true}
                """);
        assertThat(Files.readString(dir.resolve("guest-events/hub.json")))
                .matches(
                        "\\{\"format\":1,\"id\":\"[0-9a-f-]{36}\",\"workspace\":\"root:shop\",\"plane\":\"guest-kcp\"}");
        assertThat(modeOf(fileOf(dir, VM))).isEqualTo("rw-------");
        assertThat(modeOf(dir.resolve("guest-events"))).isEqualTo("rwx------");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aFileWithoutAHeaderIsReadAndAdopted(String newline) throws IOException {
        store(HEADERLESS.replace("\n", newline));
        try (StateDirectory hub = open(dir)) {
            assertThat(hub.append(VM, new RequesterEvent("at://a/1", "c1", "{}"), ALL))
                    .isFalse();
            hub.append(VM, event(5), ALL);

            assertThat(pending(hub, VM))
                    .containsExactly(
                            new QueuedEvent(
                                    2,
                                    new RequesterEvent("at://a/2", "c2", "{\"html\":\"\\u003cb\\u003e\",\"n\":1.50}")),
                            new QueuedEvent(4, new RequesterEvent("at://a/4", "c4", "[1, 2]")),
                            queued(5));
        }
        assertThat(Files.readString(fileOf(dir, VM))).startsWith("{\"format\":1,\"vm\":\"web\",\"uid\":\"uid-3w\"");
    }

    @Test
    void damagedLinesAreLeftOutAndKeptAside() throws IOException {
        String damaged = """
                {"seq":1,"uri":"at://a/1","cid":"c1","record":1}
                not json
                {"seq":2,"cid":"no uri","record":2}
                {"seq":1,"uri":"at://a/again","cid":"c1","record":3}
                {"seq":99999999999999999999,"uri":"at://a/huge","cid":"c1","record":4}
                {"seq":3,"uri":"at://a/3","cid":"c3","record":5}
                """;
        store(damaged);
        try (StateDirectory hub = open(dir)) {
            assertThat(pending(hub, VM))
                    .extracting(queued -> queued.event().record())
                    .containsExactly("1", "5");
        }
        assertThat(Files.readAllLines(fileOf(dir, VM))).hasSize(3);
        assertThat(dir.resolve("guest-events/web.bad")).hasContent(damaged);
    }

    static Stream<String> unreadable() {
        return Stream.of("{\"format\":2}\n" + HEADERLESS, HEADERLESS + "x".repeat(65537) + "\n");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("unreadable")
    void aNewerFormatOrAnEndlessLineIsRefusedAndLeftAlone(String text) throws IOException {
        store(text);
        try (StateDirectory hub = open(dir)) {
            assertThatThrownBy(() -> hub.append(VM, event(9), ALL))
                    .isInstanceOf(HubException.Storage.class)
                    .hasMessageContaining("web.ndjson");
            assertThat(hub.append(vm("other"), event(1), ALL)).isTrue();
        }
        assertThat(fileOf(dir, VM)).hasContent(text);
    }

    static Stream<String> awkwardRecords() {
        return Stream.of(
                "null",
                "-0.10E+2",
                "9".repeat(30_000),
                "\"" + "<".repeat(32_766) + "\"",
                "[".repeat(16_000) + "]".repeat(16_000),
                "{\"b\":\"\\\\\",\"a\":\" \\\" \\n \\ud83d \u2028\",\"b\":{\"seq\":7,\"record\":{}}}");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("awkwardRecords")
    void whatIsAcceptedComesBackExactly(String record) {
        RequesterEvent event = new RequesterEvent("at://a/\"\n🙂", "c\\", record);
        try (StateDirectory hub = open(dir)) {
            hub.append(VM, event, ALL);
        }
        try (StateDirectory hub = open(dir)) {
            assertThat(pending(hub, VM)).containsExactly(new QueuedEvent(1, event));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", "{", "{} {}", "1 2", "{'a':1}", "[1,]", "\"a\nb\"", "\"open", "\"\\x\"", "nul", "NaN"})
    void aRecordThatIsNotJsonIsRefused(String record) {
        assertRefused(new RequesterEvent("u", "c", record), "not JSON");
    }

    @Test
    void anEventThatCouldNotBeReadBackIsRefused() {
        assertRefused(
                new RequesterEvent("u", "c", "\"" + "é".repeat(16_384) + "\""), "32770 bytes, and the limit is 32768");
        assertRefused(new RequesterEvent("\1".repeat(11_000), "c", "{}"), "must stay under 65536");
        assertRefused(new RequesterEvent("u", "c", "\"\ud83d\""), "surrogate");
    }

    private void assertRefused(RequesterEvent event, String reason) {
        try (StateDirectory hub = open(dir)) {
            assertThatThrownBy(() -> hub.append(VM, event, ALL))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(reason);
        }
        assertThat(fileOf(dir, VM)).doesNotExist();
    }

    private void store(String text) throws IOException {
        Files.createDirectories(dir.resolve("guest-events"));
        Files.writeString(fileOf(dir, VM), text);
    }

    private static String modeOf(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
