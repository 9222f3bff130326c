package dev.hotloop.compose.internal.roots;

import dev.hotloop.compose.internal.children.Ownership;
import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.ComponentView;
import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.Names;
import dev.hotloop.contracts.kinds.RootStatus;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Chooses the {@code stateDir} of one root's components, for one pass.
 *
 * <p>A new component gets the folder {@code workspaces/<workspace id>/components/<Kind>-<name>} below the state root.
 * Nothing moves files, so a component keeps a folder that it has already: {@code components/<Kind>-<name>} from release
 * 0.1.0, or one with another id from before a restore. The root's condition stores those in its field {@code kept}, so
 * that they outlast an edit to the component and its deletion.
 */
final class StateDirs {
    static final String CONDITION = "StateDirShared";

    private static final String KEPT = "kept";
    private static final Pattern PARENT = Pattern.compile("(workspaces/[^/.][^/]*/)?");

    private final Root root;
    private final Client client;
    private final String stateRoot;
    private final boolean firstPass;
    private final Optional<Condition> before;
    private final SortedMap<String, String> kept = new TreeMap<>();

    /** @param stateRoot without a slash at its end */
    StateDirs(Root root, RootStatus status, Client client, String stateRoot) {
        this.root = root;
        this.client = client;
        this.stateRoot = stateRoot + "/";
        this.firstPass = status.observedGeneration() == 0;
        this.before = Conditions.find(status.conditions(), CONDITION);
        before.map(condition -> condition.other().get(KEPT))
                .ifPresent(stored -> stored.properties()
                        .forEach(each -> kept.put(each.getKey(), each.getValue().stringValue(""))));
    }

    String of(ComponentType type, String name) {
        String key = Names.componentKey(type.kindName(), name);
        String leaf = "components/" + type.kindName() + "-" + name;
        String own = "workspaces/" + root.cluster() + "/" + leaf;
        String stored = kept.getOrDefault(key, own);
        String known = isFolder(stored, leaf) ? stored : own;
        String folder = client.get(type.kind(), name)
                .filter(new Ownership(root, true)::mayApply)
                .flatMap(live -> folderOf(live, leaf).filter(found -> found.equals(known) || trusted(live)))
                .orElse(known);
        if (folder.equals(own)) {
            kept.remove(key);
        } else {
            kept.put(key, folder);
        }
        return stateRoot + folder;
    }

    /** The directory that each of these components has now, by its key. */
    SortedMap<String, String> inUse(List<ComponentView> components) {
        SortedMap<String, String> directories = new TreeMap<>();
        components.stream()
                .filter(component -> !component.type().exposes())
                .forEach(component -> client.get(component.type().kind(), component.name())
                        .map(StateDirs::stateDir)
                        .filter(directory -> !directory.isEmpty())
                        .ifPresent(directory -> directories.put(component.key(), directory)));
        return directories;
    }

    /** Empty for a root whose components all have folders of their own. It names no other tenant. */
    Optional<Condition> condition(SortedMap<String, String> inUse, StateDirUsers.Answer users) {
        String shared = inUse.entrySet().stream()
                .filter(each -> users.shared().contains(each.getValue()))
                .map(each -> each.getKey() + " in " + each.getValue())
                .collect(Collectors.joining(", "));
        Optional<Condition> condition = before.filter(old -> old.isTrue() && !users.certain());
        if (!shared.isEmpty()) {
            String message = "Another root's components have the same stateDir as " + shared
                    + ". On one machine they would share data. Have the files moved, and set stateDir in"
                    + " spec.components.";
            condition = Optional.of(Condition.of(CONDITION, true, "SameDirectory", message));
        } else if (condition.isEmpty() && !kept.isEmpty()) {
            String message = "An earlier stateDir is kept for " + String.join(", ", kept.keySet()) + ".";
            condition = Optional.of(Condition.of(CONDITION, false, "DirectoryKept", message));
        }
        return condition.map(found -> found.withOther(kept.isEmpty() ? Map.of() : Map.of(KEPT, Json.tree(kept))));
    }

    private Optional<String> folderOf(Untyped component, String leaf) {
        return Optional.of(stateDir(component))
                .filter(directory -> directory.startsWith(stateRoot))
                .map(directory -> directory.substring(stateRoot.length()))
                .filter(folder -> isFolder(folder, leaf));
    }

    private static boolean isFolder(String folder, String leaf) {
        return folder.endsWith(leaf)
                && PARENT.matcher(folder.substring(0, folder.length() - leaf.length()))
                        .matches();
    }

    /** A value that someone else wrote is an edit to revert, unless the root is new and adopts the component. */
    private boolean trusted(Untyped component) {
        List<String> writers = client.fieldOwners(component).stream()
                .filter(owner -> owner.fields().path("f:spec").has("f:stateDir"))
                .map(FieldOwner::manager)
                .toList();
        return firstPass || writers.isEmpty() || writers.contains(root.manager());
    }

    private static String stateDir(Untyped component) {
        return component.spec().path("stateDir").stringValue("");
    }
}
