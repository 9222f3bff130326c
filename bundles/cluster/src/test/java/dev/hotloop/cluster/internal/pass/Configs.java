package dev.hotloop.cluster.internal.pass;

import java.lang.reflect.Proxy;
import java.util.Map;

/** A {@link Config} as DS would make it: the given values, else the defaults. */
public final class Configs {
    private Configs() {}

    public static Config of(Map<String, ?> values) {
        return (Config) Proxy.newProxyInstance(
                Config.class.getClassLoader(),
                new Class<?>[] {Config.class},
                (proxy, method, arguments) ->
                        values.containsKey(method.getName()) ? values.get(method.getName()) : method.getDefaultValue());
    }
}
