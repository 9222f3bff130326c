package dev.hotloop.runtime.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.transport.Reply;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RefusalsTest {
    private static final Reply NOT_FOUND = new Reply(404, Json.bytes(Map.of()), Duration.ZERO);

    @Test
    void onlyAnExportedKindCanLackTheTenantsBinding() {
        ApiResource exported = new ApiResource("post.example", "v1", "Parcel", "parcels");
        ApiResource builtIn = new ApiResource("", "v1", "Secret", "secrets");

        assertThat(Refusals.of(exported, NOT_FOUND, "Cannot create a", "a"))
                .hasMessageContainingAll("hotloop install", "the workspace must bind");
        assertThat(Refusals.of(builtIn, NOT_FOUND, "Cannot create a", "a"))
                .hasMessageEndingWith("run `hotloop install`.");
    }
}
