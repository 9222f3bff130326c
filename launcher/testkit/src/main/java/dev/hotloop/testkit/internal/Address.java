package dev.hotloop.testkit.internal;

/**
 * Where an object is stored or, with parts left empty, which objects a list means.
 *
 * @param cluster the logical cluster; {@code *} for those of all tenants
 * @param kind see {@link ServedKind#id}
 */
record Address(String cluster, String kind, String namespace, String name) {
    Address named(String other) {
        return new Address(cluster, kind, namespace, other);
    }

    boolean covers(Address object) {
        return (cluster.equals("*") ? !object.cluster.equals(Tenancy.PROVIDER) : cluster.equals(object.cluster))
                && (kind.isEmpty() || kind.equals(object.kind))
                && (namespace.isEmpty() || namespace.equals(object.namespace))
                && (name.isEmpty() || name.equals(object.name));
    }
}
