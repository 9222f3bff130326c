package dev.hotloop.contracts.kinds;

import java.util.Locale;

/** Names that follow from a component's kind and name, so that one controller finds what another made. */
public final class Names {
    private Names() {}

    /** Such as {@code Pds/shop}. */
    public static String componentKey(String kind, String name) {
        return kind + "/" + name;
    }

    /** The component's {@link Service}, such as {@code svc-pds-shop}. */
    public static String service(String kind, String name) {
        return "svc-" + kind.toLowerCase(Locale.ROOT) + "-" + name;
    }

    public static String localExposure(String kind, String name) {
        return service(kind, name) + "-local";
    }

    public static String ingressExposure(String kind, String name) {
        return service(kind, name) + "-ingress";
    }
}
