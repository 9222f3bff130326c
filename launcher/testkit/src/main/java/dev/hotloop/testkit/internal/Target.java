package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.Selector;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * What a request's URL means. A part that it lacks is empty. An export's virtual workspace is taken for the workspace
 * itself.
 */
record Target(
        String cluster,
        boolean isOpenApi,
        String group,
        String version,
        String namespace,
        String plural,
        String name,
        String subresource,
        Map<String, String> query) {
    private static final Pattern URL = Pattern.compile("https://[^/]+(?:/services/apiexport/[^/]+/[^/]+)?"
            + "(?:/clusters/(?<cluster>[^/]+))?(?<openApi>/openapi/v3)?"
            + "/(?:apis(?:/(?<group>[^/?]+))?|api)(?:/(?<version>[^/?]+))?"
            + "(?:/namespaces/(?<namespace>[^/?]+)(?=/(?!status\\b)))?"
            + "(?:/(?<plural>[^/?]+)(?:/(?<name>[^/?]+)(?:/(?<subresource>[^?]+))?)?)?/?(?:\\?(?<query>.*))?");

    static Target of(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new IllegalArgumentException("FakeHost serves only API objects, and not " + url);
        }
        Map<String, String> query = new HashMap<>();
        for (String parameter : Objects.toString(parts.group("query"), "").split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            query.put(pair[0], pair.length == 1 ? "" : URLDecoder.decode(pair[1], StandardCharsets.UTF_8));
        }
        return new Target(
                part(parts, "cluster"),
                parts.group("openApi") != null,
                part(parts, "group"),
                part(parts, "version"),
                part(parts, "namespace"),
                part(parts, "plural"),
                part(parts, "name"),
                part(parts, "subresource"),
                query);
    }

    Predicate<JsonNode> selector() {
        try {
            return Selector.labels(query.getOrDefault("labelSelector", ""))
                    .and(Selector.fields(query.getOrDefault("fieldSelector", "")))::matches;
        } catch (IllegalArgumentException e) {
            throw new Refusal(400, "BadRequest", String.valueOf(e.getMessage()));
        }
    }

    private static String part(Matcher parts, String name) {
        return URLDecoder.decode(Objects.toString(parts.group(name), ""), StandardCharsets.UTF_8);
    }
}
