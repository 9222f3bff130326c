package dev.hotloop.install;

import dev.hotloop.manifests.Declaration;
import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Webhook;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Registers the jars' admission webhooks, and removes those that they no longer have. A webhook that nobody answers
 * refuses every write. So one for a kind that is already served is registered, or changed, only once a host answers it.
 * The constructor does the checks, and writes nothing. For one installation, on one thread.
 */
final class WebhookRegistration {
    private final WebhookEndpoint endpoint;
    private final Store provider;
    private final List<Target> targets = new ArrayList<>();

    /** @param newKind whether the kind was not served before this installation */
    private record Wanted(Webhook webhook, ObjectNode entry, boolean newKind) {}

    /** One jar's object of one kind. */
    private static final class Target {
        final WebhookConfiguration type;
        final String jar;
        final List<Wanted> wanted = new ArrayList<>();
        List<JsonNode> registered = List.of();

        Target(WebhookConfiguration type, String jar) {
            this.type = type;
            this.jar = jar;
        }

        Optional<JsonNode> registeredAs(Wanted hook) {
            return registered.stream()
                    .filter(entry -> nameOf(entry).equals(nameOf(hook.entry())))
                    .findAny();
        }

        Stream<Wanted> outdated() {
            return wanted.stream()
                    .filter(hook -> registeredAs(hook)
                            .filter(entry -> entry.path("clientConfig")
                                            .equals(hook.entry().path("clientConfig"))
                                    && Documents.says(entry, hook.entry()))
                            .isEmpty());
        }

        Stream<JsonNode> dropped() {
            return registered.stream()
                    .filter(entry -> wanted.stream()
                            .noneMatch(hook -> nameOf(hook.entry()).equals(nameOf(entry))));
        }

        ObjectNode object(List<? extends JsonNode> entries) {
            return type.forJar(jar, entries);
        }
    }

    /** @param removal with {@link Removal#UNDECLARED}, other jars lose their webhooks too */
    WebhookRegistration(WebhookEndpoint endpoint, List<Declaration> jars, Removal removal) {
        this.endpoint = endpoint;
        this.provider = endpoint.provider();
        for (WebhookConfiguration type : WebhookConfiguration.values()) {
            Map<String, Target> byJar = new TreeMap<>();
            for (Declaration jar : jars) {
                Target target = new Target(type, jar.jar());
                jar.webhooks().stream()
                        .filter(webhook -> WebhookConfiguration.of(webhook) == type)
                        .forEach(webhook -> target.wanted.add(wanted(jar, webhook)));
                byJar.put(jar.jar(), target);
            }
            for (JsonNode live : list(WebhookConfiguration.API, type.kind)) {
                String jar = WebhookConfiguration.jarOf(live);
                requireNameIsFree(live, jar, byJar);
                if (!jar.isEmpty() && (byJar.containsKey(jar) || removal == Removal.UNDECLARED)) {
                    byJar.computeIfAbsent(jar, other -> new Target(type, other)).registered =
                            live.path("webhooks").valueStream().toList();
                }
            }
            targets.addAll(byJar.values());
        }
    }

    private Wanted wanted(Declaration jar, Webhook webhook) {
        if (jar.jar().isEmpty()) {
            throw new InstallException("the webhook " + webhook.path() + " is in no bundle; give the built jar");
        }
        return new Wanted(
                webhook,
                WebhookConfiguration.entry(
                        WebhookConfiguration.nameOf(webhook), webhook, endpoint.clientConfig(webhook.path())),
                !isServed(webhook.plural() + "." + webhook.group()));
    }

    private boolean isServed(String resource) {
        return provider.plane().isKcp()
                ? list(Exports.API, "APIExport").stream()
                        .anyMatch(export -> Export.of(export).schemaOf(resource).isPresent())
                : provider.find(Crds.named(resource)).isPresent();
    }

    private List<JsonNode> list(String apiVersion, String kind) {
        return endpoint.providerExists() ? provider.list(apiVersion, kind).orElse(List.of()) : List.of();
    }

    private void requireNameIsFree(JsonNode live, String owner, Map<String, Target> byJar) {
        for (Target target : byJar.values()) {
            ObjectNode own = target.object(List.of());
            if (!target.wanted.isEmpty()
                    && !target.jar.equals(owner)
                    && Documents.name(own).equals(Documents.name(live))) {
                throw new InstallException(
                        provider.describe(own) + " was not made by hotloop for " + target.jar + "; delete it");
            }
        }
    }

    /** The objects as they are once hosts answer, and the rights that hosts need. */
    List<ObjectNode> documents() {
        return Stream.concat(
                        targets.stream()
                                .filter(target -> !target.wanted.isEmpty())
                                .map(target -> target.object(target.wanted.stream()
                                        .map(Wanted::entry)
                                        .toList())),
                        endpoint.documents().stream())
                .toList();
    }

    /** A line for each change that is to come. */
    List<String> changes() {
        List<String> lines = new ArrayList<>(endpoint.change().stream().toList());
        for (Target target : targets) {
            target.outdated()
                    .forEach(hook -> lines.add("webhook   " + hook.webhook().line() + " is registered"
                            + (hook.newKind() ? "" : ", if a host answers it by then")));
            target.dropped()
                    .forEach(entry -> lines.add("webhook   " + nameOf(entry) + " is removed from " + titleOf(target)));
        }
        return lines;
    }

    /** A line for each webhook that would go before the one for another version of its kind is registered. */
    List<String> gaps() {
        List<String> lines = new ArrayList<>();
        for (Target target : targets) {
            target.dropped()
                    .forEach(entry -> target.wanted.stream()
                            .filter(hook -> target.registeredAs(hook).isEmpty()
                                    && resourceOf(hook.entry()).equals(resourceOf(entry)))
                            .forEach(hook ->
                                    lines.add(resourceOf(entry) + ": writes would go unchecked, since the webhook "
                                            + nameOf(entry) + " is removed before " + nameOf(hook.entry())
                                            + " is registered; first deploy and install a jar that has both")));
        }
        // A defaulter and a validator of one version have the same name.
        return lines.stream().distinct().toList();
    }

    /** Call it before those kinds are served, so that none of their objects is stored unchecked. */
    void registerForNewKinds() {
        List<String> paths = outdatedPaths(Wanted::newKind);
        if (!paths.isEmpty()) {
            write(Wanted::newKind, false);
            provider.report()
                    .accept("writes of the new kinds are refused until a host answers " + String.join(", ", paths));
        }
    }

    /** Returns once the changes are in effect, and tells whether all webhooks are registered. */
    boolean registerAnswered() {
        List<String> paths = outdatedPaths(any -> true);
        boolean asks = !paths.isEmpty() && !endpoint.patience().isZero();
        WebhookProbe.Answer answer = asks
                ? new WebhookProbe(endpoint).ask(WebhookConfiguration.VALIDATING, paths, endpoint.patience())
                : new WebhookProbe.Answer("");
        write(hook -> answer.has(hook.webhook().path()), true);
        List<String> left = outdatedPaths(any -> true);
        if (asks && !left.isEmpty()) {
            provider.report()
                    .accept("warning: " + String.join(", ", left) + " was not registered or changed, because no host"
                            + " answers it, so tenants' writes would fail. Deploy the jar, and then run this command"
                            + " again. The API server said: " + answer.message());
        }
        return left.isEmpty();
    }

    private List<String> outdatedPaths(Predicate<Wanted> which) {
        return targets.stream()
                .flatMap(Target::outdated)
                .filter(which)
                .map(hook -> hook.webhook().path())
                .toList();
    }

    private void write(Predicate<Wanted> due, boolean prunes) {
        Set<WebhookConfiguration> changed = EnumSet.noneOf(WebhookConfiguration.class);
        for (Target target : targets) {
            List<Wanted> renewed = target.outdated().filter(due).toList();
            if (renewed.isEmpty() && (!prunes || target.dropped().findAny().isEmpty())) {
                continue;
            }
            target.registered = Stream.concat(
                            target.wanted.stream()
                                    .flatMap(hook -> renewed.contains(hook)
                                            ? Stream.<JsonNode>of(hook.entry())
                                            : target.registeredAs(hook).stream()),
                            target.dropped().filter(entry -> !prunes))
                    .toList();
            store(target);
            changed.add(target.type);
        }
        if (!changed.isEmpty() && endpoint.isKnown()) {
            changed.forEach(type -> new WebhookProbe(endpoint).ask(type, List.of(), Duration.ZERO));
        }
    }

    private void store(Target target) {
        ObjectNode object = target.object(target.registered);
        if (target.registered.isEmpty()) {
            provider.on(object, Resource::delete).orFail("delete " + provider.describe(object));
            provider.report().accept("removed " + provider.describe(object));
        } else {
            provider.put(object, live -> live.set("webhooks", object.path("webhooks")));
        }
    }

    private static String titleOf(Target target) {
        return Documents.title(target.object(List.of()));
    }

    private static String resourceOf(JsonNode entry) {
        return nameOf(entry).substring(nameOf(entry).indexOf('.') + 1);
    }

    private static String nameOf(JsonNode entry) {
        return entry.path("name").asString("");
    }
}
