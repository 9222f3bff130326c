package dev.hotloop.compose.internal.children;

import static dev.hotloop.compose.internal.children.Fixtures.SHOP;
import static dev.hotloop.compose.internal.children.Fixtures.json;
import static dev.hotloop.compose.internal.children.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Pds;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class EventsTest {
    private static final Instant NOON = Instant.parse("2026-01-02T12:00:00.5Z");

    @Test
    void anEventNamesItsObjectByUid() {
        Untyped event = event("pds", "u7", "hello", NOON);

        assertThat(event.metadata().namespace()).isEqualTo("default");
        assertThat(event.name()).startsWith("pds-pds-");
        assertThat(event.json().without("metadata")).isEqualTo(json("""
                {'apiVersion':'v1','kind':'Event','type':'Warning','reason':'Why','message':'hello','count':1,
                 'involvedObject':{'apiVersion':'socialweb.computer/v1alpha1','kind':'Pds','name':'pds','uid':'u7'},
                 'source':{'component':'socialweb.computer.marketbidder'},
                 'reportingComponent':'socialweb.computer.marketbidder',
                 'firstTimestamp':'2026-01-02T12:00:00Z','lastTimestamp':'2026-01-02T12:00:00Z'}"""));
    }

    @Test
    void onlyARepeatHasTheSameName() {
        assertThat(event("pds", "u7", "hello", NOON).name())
                .isEqualTo(event("pds", "u7", "hello", NOON.plusSeconds(9)).name())
                .isNotEqualTo(event("pds", "u8", "hello", NOON).name())
                .isNotEqualTo(event("pds", "u7", "other", NOON).name());
    }

    @Test
    void aLongMessageIsCutBetweenCharacters() {
        Untyped event = event("pds", "u7", "a" + "😀".repeat(300), NOON);

        assertThat(event.json().get("message").stringValue()).isEqualTo("a" + "😀".repeat(255));
    }

    @Test
    void theLongestObjectNameStillGivesAValidName() {
        assertThat(event("a".repeat(195) + "." + "b".repeat(57), "u7", "", NOON).name())
                .hasSizeLessThan(254)
                .doesNotContain(".-");
    }

    private static Untyped event(String name, String uid, String message, Instant now) {
        return Events.document(SHOP, object(Pds.class, Meta.named(name).withUid(uid)), "Warning", "Why", message, now);
    }
}
