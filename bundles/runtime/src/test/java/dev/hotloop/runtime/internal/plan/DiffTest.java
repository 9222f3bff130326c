package dev.hotloop.runtime.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.client.Recording;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiffTest {
    private static final ApiResource WIDGETS = new ApiResource("example.com", "v1", "Widget", "widgets");
    private static final ApiResource SECRETS = new ApiResource("", "v1", "Secret", "secrets");

    private final Instant began = Instant.now();

    @Test
    void anInsertedItemLeavesTheOthersOutOfTheDiff() {
        assertThat(shown(
                        WIDGETS,
                        "'spec': {'containers': [{'name': 'web', 'image': 'a'}]}",
                        "'spec': {'containers': [{'name': 'log'}, {'name': 'web', 'image': 'b'}]}"))
                .containsExactly(
                        new Plan.Field("spec.containers[log].name", null, "\"log\""),
                        new Plan.Field("spec.containers[web].image", "\"a\"", "\"b\""));
    }

    @Test
    void aNewOrderIsAChange() {
        assertThat(shown(WIDGETS, "'env': [{'name': 'a'}, {'name': 'b'}]", "'env': [{'name': 'b'}, {'name': 'a'}]"))
                .containsExactly(new Plan.Field("env (order)", "[\"a\",\"b\"]", "[\"b\",\"a\"]"));
    }

    @Test
    void onlyATimeDuringTheReconcileCountsAsNow() {
        assertThat(shown(WIDGETS, "'at': 1", "'at': '" + began + "', 'until': '2999-01-01T00:00:00Z'"))
                .extracting(Plan.Field::after)
                .containsExactly("\"(now)\"", "\"2999-01-01T00:00:00Z\"");
    }

    @Test
    void aLongValueIsShownWhereItDiffers() {
        String same = "x".repeat(5000);

        Plan.Field field = shown(WIDGETS, "'a': '" + same + "OLD" + same + "'", "'a': '" + same + "NEW" + same + "'")
                .get(0);

        assertThat(field.before()).contains("OLD").hasSizeLessThan(500);
        assertThat(field.after()).contains("NEW").hasSizeLessThan(500);
    }

    @Test
    void aSecretsDataAndItsCopyByKubectlAreHidden() {
        String secret = "{'metadata': {'name': 'a', 'annotations': {"
                + "'kubectl.kubernetes.io/last-applied-configuration': 'older'}}, 'data': {'pin': 'MTI='}}";

        assertThat(shown(SECRETS, object("{'metadata': {'name': 'a'}}"), object(secret)))
                .extracting(Plan.Field::after)
                .containsExactly(Display.HIDDEN, Display.HIDDEN);
    }

    @Test
    void aSecretIsHiddenInTextWhetherShortQuotedOrOfSeveralLines() {
        Display display =
                new Display(List.of(secret("12"), secret("say \"when\""), secret("first line\nsecond line\n")));

        assertThat(display.hide("pin 12 of 123, " + Json.tree("say \"when\"") + ", second line"))
                .isEqualTo("pin (hidden) of 123, \"(hidden)\", (hidden)");
    }

    @Test
    void aPlannedRequestIsStoredAndComparedAsAnyOther() {
        Request planned = new Request("c", "root:shop", "", "a", true);

        assertThat(Json.tree(planned).propertyNames()).doesNotContain("planning");
        assertThat(Json.read(Json.bytes(planned), Request.class))
                .isEqualTo(planned)
                .hasSameHashCodeAs(planned);
        assertThat(planned.sibling("b").planning()).isTrue();
    }

    private List<Plan.Field> shown(ApiResource resource, String before, String after) {
        String start = "{'metadata': {'name': 'a'}, ";
        return shown(resource, object(start + before + "}"), object(start + after + "}"));
    }

    private List<Plan.Field> shown(ApiResource resource, Stored before, Stored after) {
        Recording.Write write = new Recording.Write(resource, "root:shop", "", new Key("c", "", "a"), before, after);
        return new Display(List.of()).fields(Effect.of(List.of(write), began).get(0));
    }

    private static Stored secret(String value) {
        String encoded = Base64.getEncoder().encodeToString(value.getBytes(UTF_8));
        return object("{'metadata': {'name': 'a'}, 'data': {'key': '" + encoded + "'}}");
    }

    private static Stored object(String json) {
        return Scanner.scan(json.replace('\'', '"').getBytes(UTF_8), "c");
    }
}
