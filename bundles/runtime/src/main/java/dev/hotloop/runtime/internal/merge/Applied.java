package dev.hotloop.runtime.internal.merge;

/**
 * What {@code managedFields} cannot say about a manager's last apply, since the server saw it as an update.
 *
 * @param fields what the document had, less what others have taken since
 * @param extra what the server booked to the manager besides: defaults, and the maps and lists that it had to create
 */
public record Applied(FieldSet fields, FieldSet extra) {
    static final Applied NOTHING = new Applied(FieldSet.EMPTY, FieldSet.EMPTY);

    FieldSet all() {
        return fields.union(extra);
    }

    Applied within(FieldSet owned) {
        return new Applied(fields.intersection(owned), extra.intersection(owned));
    }
}
