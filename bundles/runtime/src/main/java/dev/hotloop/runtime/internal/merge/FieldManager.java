package dev.hotloop.runtime.internal.merge;

/**
 * Who writes, and to which part of an object. The server keeps the entries of each part apart.
 *
 * @param subresource {@code status}, or empty
 */
public record FieldManager(String name, String subresource) {
    /** The name under which a manager's edits are booked, so that its applies leave them alone. */
    public static String editorOf(String name) {
        return name + "/edit";
    }
}
