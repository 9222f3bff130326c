package dev.hotloop.suite.faults.gadgets;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;

/** The kind that the fault tests work on. Its schema takes any spec and status. */
@ApiKind(group = "faults.hotloop.dev", plural = "gadgets", export = "faults")
public record Gadget(Meta metadata, Spec spec, Status status) implements Resource {
    /** @param serial tells apart the gadgets that have had the same name */
    public record Spec(long serial, String text) {}

    /**
     * @param text the spec's, once it has been dealt with
     * @param run the last one that began
     * @param overlaps how often a run ended to find that another had begun since
     */
    public record Status(String text, String run, int overlaps) {}

    public static Gadget of(String name, String text) {
        return new Gadget(Meta.named(name), new Spec(0, text), null);
    }

    public Status statusOrEmpty() {
        return status == null ? new Status("", "", 0) : status;
    }

    public Gadget with(Status changed) {
        return new Gadget(metadata, spec, changed);
    }

    public String childName() {
        return name() + "-" + spec.serial();
    }
}
