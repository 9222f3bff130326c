package dev.hotloop.cluster.internal.pass;

import java.lang.reflect.Proxy;
import java.util.Map;

/** A {@link ClusterConfig} as DS would make it: the given values, else the defaults. */
public final class Configs {
    private Configs() {}

    public static ClusterConfig of(Map<String, ?> values) {
        return (ClusterConfig) Proxy.newProxyInstance(
                ClusterConfig.class.getClassLoader(),
                new Class<?>[] {ClusterConfig.class},
                (proxy, method, arguments) ->
                        values.containsKey(method.getName()) ? values.get(method.getName()) : method.getDefaultValue());
    }
}
