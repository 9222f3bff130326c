package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Patience.retrying;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Meta;
import dev.hotloop.suite.faults.gadgets.Gadget;
import dev.hotloop.suite.faults.gadgets.GadgetController;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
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
    private static final String GADGETS = "/apis/faults.hotloop.dev/v1alpha1/gadgets/";

    private final Workspace workspace;
    private final Map<String, Gadget.Spec> wanted = new HashMap<>();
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
        Optional<Gadget> live = retrying(() -> find(name));
        if (before == null && live.isPresent()) {
            return Optional.empty();
        }
        if (before == null) {
            Gadget.Spec spec = new Gadget.Spec(++serials, text);
            retrying(() -> {
                try {
                    return workspace.create(new Gadget(Meta.named(name), spec, null));
                } catch (ApiException.Exists byAnEarlierAttempt) {
                    return null;
                }
            });
            wanted.put(name, spec);
            return Optional.of("gadgets created");
        }
        Gadget gadget = live.orElseThrow(() -> new AssertionError("wrong: " + name + " vanished from " + workspace));
        if (delete) {
            // Unlike Workspace.delete, this does not take the 404 of a kind that is not served for success.
            retrying(() -> find(name).map(found -> workspace.request("DELETE", GADGETS + name, null)));
            wanted.remove(name);
            return Optional.of("gadgets deleted");
        }
        retrying(() -> workspace.patch(gadget, "{\"spec\": {\"text\": \"" + text + "\"}}"));
        wanted.put(name, new Gadget.Spec(before.serial(), text));
        return Optional.of("gadgets changed");
    }

    synchronized void deleteAll() {
        List.copyOf(wanted.keySet()).forEach(name -> change(name, "", true));
    }

    /** Whether a reconcile has begun on a gadget that hangs. */
    synchronized boolean hangs() {
        return retrying(this::gadgets).stream()
                .anyMatch(gadget -> gadget.spec().text().equals(GadgetController.HANG)
                        && !gadget.statusOrEmpty().run().isEmpty());
    }

    /** The binding goes once the finalizers of all its gadgets have run. */
    synchronized boolean unbind() {
        if (!bound) {
            return false;
        }
        retrying(() -> hasBinding() ? workspace.request("DELETE", Gadgets.BINDING, null) : null);
        bound = false;
        wanted.clear();
        return true;
    }

    synchronized boolean bindAgain(Hotloop hotloop) {
        if (bound || retrying(this::hasBinding)) {
            return false;
        }
        hotloop.bind(workspace);
        bound = true;
        return true;
    }

    Workspace workspace() {
        return workspace;
    }

    /** What is wrong on the server now, each line starting with the kind of wrong. */
    synchronized List<String> findings() {
        return retrying(this::compare);
    }

    private List<String> compare() {
        List<String> findings = new ArrayList<>();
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
        workspace
                .request("GET", "/api/v1/configmaps?labelSelector=" + GadgetController.LABEL, null)
                .path("items")
                .forEach(map -> present.put(
                        map.at("/metadata/name").asString(),
                        map.at("/data/text").asString("")));
        if (!present.equals(children)) {
            findings.add("children: " + workspace + " has " + present + ", not " + children);
        }
        if (!bound && hasBinding()) {
            findings.add("stuck: the binding of " + workspace + " has not gone: "
                    + binding().at("/status/conditions"));
        }
        return findings.stream()
                .map(finding -> finding.replaceAll("x{100,}", "x..."))
                .toList();
    }

    /** The list tells a gadget that is absent from a kind that is not served for a moment. */
    private Optional<Gadget> find(String name) {
        return workspace
                .get(Gadget.class, name)
                .or(() -> gadgets().stream()
                        .filter(gadget -> gadget.name().equals(name))
                        .findAny());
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
