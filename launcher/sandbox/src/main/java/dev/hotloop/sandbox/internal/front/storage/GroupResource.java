package dev.hotloop.sandbox.internal.front.storage;

/** What identifies a resource across its versions. The core group is empty. */
public record GroupResource(String group, String plural) {

    /** As in messages, and as the name of a CustomResourceDefinition. */
    @Override
    public String toString() {
        return group.isEmpty() ? plural : plural + "." + group;
    }
}
