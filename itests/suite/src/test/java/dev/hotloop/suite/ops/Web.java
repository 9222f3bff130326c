package dev.hotloop.suite.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.testkit.Host;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.osgi.framework.InvalidSyntaxException;

/** A host's HTTP port. */
public record Web(String url) {
    static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static Web of(Host host) {
        eventually(() -> assertThat(announced(host, "hotloop.http.url")).hasSize(1));
        return new Web(announced(host, "hotloop.http.url").get(0));
    }

    static List<String> announced(Host host, String property) {
        try {
            var services = host.context().getAllServiceReferences(null, "(" + property + "=*)");
            return services == null
                    ? List.of()
                    : Arrays.stream(services)
                            .map(service -> (String) service.getProperty(property))
                            .toList();
        } catch (InvalidSyntaxException e) {
            throw new IllegalArgumentException(property, e);
        }
    }

    static void eventually(ThrowingRunnable assertions) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(200))
                .pollDelay(Duration.ZERO)
                .untilAsserted(assertions);
    }

    public HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return CLIENT.send(
                HttpRequest.newBuilder(URI.create(url + path)).build(), HttpResponse.BodyHandlers.ofString());
    }

    /** The sum of the series of that name that have all these labels, each written as in the text format. */
    public double metric(String name, String... labels) throws IOException, InterruptedException {
        List<String> series = get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
                .filter(line -> Arrays.stream(labels).allMatch(line::contains))
                .toList();
        assertThat(series).as("%s with %s", name, List.of(labels)).isNotEmpty();
        return series.stream()
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
