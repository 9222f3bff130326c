package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Meta;
import dev.hotloop.suite.faults.gadgets.Gadget;
import dev.hotloop.suite.faults.gadgets.GadgetController;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** One workspace of the soak: it changes gadgets, remembers what it asked for, and holds the server to that. */
final class Tenant {
    private final Workspace workspace;
    private final Map<String, Gadget.Spec> wanted = new HashMap<>();
    private final List<String> noticed = new ArrayList<>();
    private long serials;
    private boolean bound = true;

    Tenant(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Creates the gadget if it is absent, else changes or deletes it. Tells what it did, if anything. */
    synchronized Optional<String> change(String name, String text, boolean delete) {
        if (!bound) {
            return Optional.empty();
        }
        Gadget.Spec before = wanted.get(name);
        Optional<Gadget> live = workspace.get(Gadget.class, name);
        if (before == null && live.isPresent()) {
            return Optional.empty();
        }
        if (before == null) {
            Gadget.Spec spec = new Gadget.Spec(++serials, text);
            workspace.create(new Gadget(Meta.named(name), spec, null));
            wanted.put(name, spec);
            return Optional.of("gadgets created");
        }
        if (live.isEmpty()) {
            noticed.add("wrong: " + name + " vanished from " + workspace);
            wanted.remove(name);
            return Optional.empty();
        }
        if (delete) {
            workspace.delete(live.get());
            wanted.remove(name);
            return Optional.of("gadgets deleted");
        }
        Gadgets.retext(workspace, live.get(), text);
        wanted.put(name, new Gadget.Spec(before.serial(), text));
        return Optional.of("gadgets changed");
    }

    /** The binding goes once the finalizers of all its gadgets have run. */
    synchronized boolean unbind() {
        if (!bound) {
            return false;
        }
        workspace.request("DELETE", Gadgets.BINDING, null);
        bound = false;
        wanted.clear();
        return true;
    }

    synchronized boolean bindAgain(Hotloop hotloop) {
        if (bound || hasBinding()) {
            return false;
        }
        hotloop.bind(workspace);
        bound = true;
        return true;
    }

    /** A server that has just started needs a moment for each workspace. */
    synchronized void awaitServed() {
        await().ignoreExceptions().until(() -> bound ? workspace.list(Gadget.class) : workspace.cluster(), any -> true);
    }

    /** What is wrong on the server now, each line starting with the kind of wrong. */
    synchronized List<String> findings() {
        List<String> findings = new ArrayList<>(noticed);
        Map<String, String> children = new TreeMap<>();
        Map<String, Gadget.Spec> missing = new TreeMap<>(wanted);
        for (Gadget gadget : gadgets()) {
            String where = gadget.name() + " in " + workspace;
            Gadget.Spec spec = missing.remove(gadget.name());
            if (gadget.statusOrEmpty().overlaps() > 0) {
                findings.add("overlap: two runs at once on " + where);
            }
            if (gadget.metadata().deleting()) {
                findings.add("stuck: " + where + " keeps " + gadget.metadata().finalizers());
            } else if (spec == null || spec.serial() != gadget.spec().serial()) {
                findings.add("revived: " + where + " was deleted");
            } else if (!spec.equals(gadget.spec())
                    || !spec.text().equals(gadget.statusOrEmpty().text())) {
                findings.add("wrong: " + where + " has " + gadget.spec() + " and " + gadget.status() + ", not " + spec);
            }
            children.put(gadget.childName(), gadget.spec().text());
        }
        missing.keySet().forEach(name -> findings.add("wrong: " + name + " is missing in " + workspace));
        Map<String, String> present = new TreeMap<>();
        workspace.list(ConfigMap.class).stream()
                .filter(map -> Meta.of(map).label(GadgetController.LABEL).isPresent())
                .forEach(map ->
                        present.put(map.getMetadata().getName(), map.getData().get("text")));
        if (!present.equals(children)) {
            findings.add("children: " + workspace + " has " + present + ", not " + children);
        }
        if (!bound && hasBinding()) {
            findings.add("stuck: the binding of " + workspace + " has not gone: "
                    + binding().at("/status/conditions"));
        }
        return findings;
    }

    synchronized int size() {
        return wanted.size();
    }

    private List<Gadget> gadgets() {
        try {
            return workspace.list(Gadget.class);
        } catch (ApiException.NotFound | ApiException.Forbidden notServed) {
            if (bound) {
                throw notServed;
            }
            return List.of();
        }
    }

    private boolean hasBinding() {
        return !binding().isMissingNode();
    }

    private JsonNode binding() {
        try {
            return workspace.request("GET", Gadgets.BINDING, null);
        } catch (ApiException.NotFound gone) {
            return MissingNode.getInstance();
        }
    }
}
