package dev.hotloop.compose.internal.roots;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.kinds.ComponentOverride;
import dev.hotloop.runtime.Json;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lays a root's {@code spec.components} over what its recipe gives. */
final class Overrides {
    private Overrides() {}

    /** An entry that cannot be used. The reason is that of the condition {@code ComponentOverridesValid}. */
    static final class Fault extends Exception {
        private final String reason;

        private Fault(String reason, String key, String problem) {
            super("spec.components[" + key + "]: " + problem);
            this.reason = reason;
        }

        String reason() {
            return reason;
        }
    }

    /**
     * Finds the component that each entry is for.
     *
     * @return the entries by component key
     * @throws Fault for the first bad entry, in the order of the keys
     */
    static SortedMap<String, ComponentOverride> resolve(
            Map<String, ComponentOverride> entries, List<Desired> components) throws Fault {
        SortedMap<String, ComponentOverride> resolved = new TreeMap<>();
        // "Kind" sorts before "Kind/name", so the more exact entry replaces the other.
        for (Map.Entry<String, ComponentOverride> entry : new TreeMap<>(entries).entrySet()) {
            Desired target = target(entry.getKey(), components);
            checkSettings(entry.getKey(), target.type(), entry.getValue().settings());
            checkFields(entry.getKey(), target.type(), entry.getValue());
            resolved.put(target.key(), entry.getValue());
        }
        return resolved;
    }

    /** The component with an entry from {@link #resolve} applied. */
    static Desired apply(Desired component, ComponentOverride override) {
        ObjectNode spec =
                component.spec() == null ? Json.object() : component.spec().deepCopy();
        if (Boolean.TRUE.equals(override.suspend())) {
            spec.put(participates(component.type()) ? "suspendParticipation" : "suspend", true);
        }
        replace(spec, "restartPolicy", override.restartPolicy());
        replace(spec, "limits", override.limits());
        replace(spec, "serviceAuth", override.serviceAuth());
        replace(spec, "comms", override.comms());
        if (override.settings() != null) {
            merge(spec, override.settings().path(block(component.type())));
        }
        return spec.isEmpty() ? component : new Desired(component.type(), component.name(), spec);
    }

    /** The paths of the entries' fields that have no effect. */
    static Stream<String> ignoredFields(Map<String, ComponentOverride> entries) {
        return entries.entrySet().stream()
                .filter(entry -> !Json.tree(entry.getValue().ingress()).isNull())
                .map(entry -> "spec.components[" + entry.getKey() + "].ingress");
    }

    private static Desired target(String key, List<Desired> components) throws Fault {
        List<Desired> addressable =
                components.stream().filter(each -> !each.type().exposes()).toList();
        List<Desired> matches = addressable.stream()
                .filter(each -> key.equals(each.key()) || key.equals(each.type().kindName()))
                .toList();
        if (matches.isEmpty()) {
            throw new Fault(
                    "InvalidKey", key, "no such component. Use Kind or Kind/name of " + keys(addressable) + ".");
        }
        if (matches.size() > 1) {
            throw new Fault(
                    "AmbiguousKey", key, "several components are of this kind. Use one of " + keys(matches) + ".");
        }
        return matches.get(0);
    }

    private static void checkSettings(String key, ComponentType type, @Nullable JsonNode settings) throws Fault {
        if (settings == null || settings.isNull()) {
            return;
        }
        String block = block(type);
        for (String name : settings.propertyNames()) {
            if (!name.equals(block)) {
                throw new Fault(
                        "SettingsMismatch",
                        key,
                        "settings." + name + " is not for this kind. Use settings." + block + ".");
            }
        }
        if (!settings.isObject()
                || (settings.hasNonNull(block) && !settings.path(block).isObject())) {
            throw new Fault(
                    "InvalidValue", key, "settings." + block + " must be a map of the component's spec fields.");
        }
    }

    private static void checkFields(String key, ComponentType type, ComponentOverride override) throws Fault {
        if (type == ComponentType.POLICY_ENGINE) {
            refuse(key, override.restartPolicy(), "a PolicyEngine has no restartPolicy. Remove it.");
            refuse(key, override.limits(), "a PolicyEngine has limits of its own. Use settings.policyEngine.limits.");
            refuse(key, override.serviceAuth(), "a PolicyEngine has no serviceAuth. Remove it.");
        }
        if (!participates(type)) {
            refuse(key, override.comms(), "only a Bidder and a Requester have comms. Remove it.");
        }
    }

    private static void refuse(String key, @Nullable Object value, String problem) throws Fault {
        if (!Json.tree(value).isNull()) {
            throw new Fault("InvalidValue", key, problem);
        }
    }

    private static void replace(ObjectNode spec, String field, @Nullable Object value) {
        JsonNode json = Json.tree(value);
        if (!json.isNull()) {
            spec.set(field, json);
        }
    }

    private static void merge(ObjectNode into, JsonNode settings) {
        for (Map.Entry<String, JsonNode> setting : settings.properties()) {
            String key = setting.getKey();
            if (setting.getValue().isObject()) {
                merge(into.path(key) instanceof ObjectNode inner ? inner : into.putObject(key), setting.getValue());
            } else {
                replace(into, key, setting.getValue());
            }
        }
    }

    /** These keep running when suspended, to finish their contracts; they only stop trading. */
    private static boolean participates(ComponentType type) {
        return type == ComponentType.BIDDER || type == ComponentType.REQUESTER;
    }

    private static String block(ComponentType type) {
        return Character.toLowerCase(type.kindName().charAt(0))
                + type.kindName().substring(1);
    }

    private static String keys(List<Desired> components) {
        return components.stream().map(Desired::key).collect(Collectors.joining(", "));
    }
}
