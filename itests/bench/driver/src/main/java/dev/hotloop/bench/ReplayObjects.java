package dev.hotloop.bench;

import java.time.Instant;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JSON that the replay server sends. It has the fields that kcp gives these objects, and is made on demand. */
public final class ReplayObjects {
    static final String TAG = "replay";
    static final String PROVIDER = "root:provider";

    private static final Pattern CLUSTER = Pattern.compile("/clusters/c1(\\d{14})/");
    private static final Instant TIME = Instant.parse("2026-01-01T00:00:00Z");
    private static final String MANAGED = line("""
            "managedFields":[{"apiVersion":"bench.hotloop.dev/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":
            {"f:labels":{".":{},"f:kind":{}}},"f:spec":{".":{},"f:note":{},"f:value":{}}},"manager":"bench",
            "operation":"Update","time":"%1$s"},{"apiVersion":"bench.hotloop.dev/v1alpha1","fieldsType":"FieldsV1",
            "fieldsV1":{"f:status":{".":{},"f:by":{},"f:seen":{}}},"manager":"counter","operation":"Update",
            "subresource":"status","time":"%1$s"}]""", TIME);

    private ReplayObjects() {}

    /** A Counter whose status is right already, so that a controller has nothing to write. */
    public static String counter(int workspace, int index, long generation, long version) {
        return "{\"apiVersion\":\"bench.hotloop.dev/v1alpha1\",\"kind\":\"Counter\",\"metadata\":{\"annotations\":{"
                + "\"kcp.io/cluster\":\"" + cluster(workspace) + "\"},\"creationTimestamp\":\""
                + TIME.plusSeconds(3_607L * workspace + 61L * index)
                + "\",\"generation\":" + generation + ",\"labels\":{\"kind\":\"counter\"}," + MANAGED
                + ",\"name\":\"counter-" + index + "\",\"resourceVersion\":\"" + version + "\",\"uid\":\""
                + uid(workspace, index) + "\"},\"spec\":{\"note\":\"" + Notes.of(workspace, index) + "\",\"value\":"
                + generation
                + "},\"status\":{\"by\":\"" + TAG + "\",\"seen\":" + generation + "}}";
    }

    static String binding(String apiVersion, int workspace) {
        return line("""
                {"apiVersion":"%s","kind":"APIBinding","metadata":{"annotations":{"kcp.io/cluster":"%s",
                "kcp.io/path":"root:tenant-%d"},"name":"counters","resourceVersion":"1","uid":"%s"},
                "spec":{"reference":{"export":{"name":"counters","path":"%s"}}},"status":{"phase":"Bound",
                "conditions":[{"lastTransitionTime":"%s","status":"True","type":"Ready"}]}}""", apiVersion, cluster(workspace), workspace, uid(workspace, 99_999_999), PROVIDER, TIME);
    }

    static String slice(String base) {
        return line("""
                {"apiVersion":"apis.kcp.io/v1alpha1","kind":"APIExportEndpointSlice","metadata":{"name":"counters",
                "resourceVersion":"1","uid":"slice"},"spec":{"export":{"name":"counters"}},
                "status":{"endpoints":[{"url":"%s/services/apiexport/provider/counters"}]}}""", base);
    }

    /** The answer to a request for discovery, or empty if the path is none. */
    static String discovery(String path) {
        String resource = """
                {"name":"%s","singularName":"","kind":"%s","namespaced":false,"verbs":["get","list","watch"]}""";
        String resources =
                "{\"apiVersion\":\"v1\",\"kind\":\"APIResourceList\",\"groupVersion\":\"%s\",\"resources\":[%s]}";
        String group = """
                {"name":"%1$s","versions":[{"groupVersion":"%1$s/v1alpha1","version":"v1alpha1"}],
                "preferredVersion":{"groupVersion":"%1$s/v1alpha1","version":"v1alpha1"}}""";
        return switch (path) {
            case "/api" -> "{\"kind\":\"APIVersions\",\"versions\":[]}";
            case "/apis" ->
                line(
                        "{\"apiVersion\":\"v1\",\"kind\":\"APIGroupList\",\"groups\":[%s,%s]}",
                        line(group, "apis.kcp.io"), line(group, "bench.hotloop.dev"));
            case "/apis/apis.kcp.io/v1alpha1" ->
                line(
                        resources,
                        "apis.kcp.io/v1alpha1",
                        line(resource, "apibindings", "APIBinding") + ","
                                + line(resource, "apiexportendpointslices", "APIExportEndpointSlice"));
            case "/apis/bench.hotloop.dev/v1alpha1" ->
                line(resources, "bench.hotloop.dev/v1alpha1", line(resource, "counters", "Counter"));
            case "/openapi/v3/apis/bench.hotloop.dev/v1alpha1" -> line("""
                    {"components":{"schemas":{"Counter":{"type":"object","x-kubernetes-group-version-kind":
                    [{"group":"bench.hotloop.dev","version":"v1alpha1","kind":"Counter"}]}}}}""");
            default -> "";
        };
    }

    /** The workspace that a request's path names by its logical cluster, if it does. */
    static OptionalInt workspaceIn(String path) {
        Matcher cluster = CLUSTER.matcher(path);
        return cluster.find() ? OptionalInt.of(Integer.parseInt(cluster.group(1))) : OptionalInt.empty();
    }

    private static String cluster(int workspace) {
        return "c" + (100_000_000_000_000L + workspace);
    }

    /** As irregular as a real one, so that a cache which packs objects gains nothing from it. */
    private static UUID uid(int workspace, int index) {
        SplittableRandom random = new SplittableRandom((long) index << 32 | workspace);
        return new UUID(random.nextLong(), random.nextLong());
    }

    @SuppressWarnings("AnnotateFormatMethod") // The templates are in this file.
    private static String line(String template, Object... values) {
        return String.format(Locale.ROOT, template, values).replace("\n", "");
    }
}
