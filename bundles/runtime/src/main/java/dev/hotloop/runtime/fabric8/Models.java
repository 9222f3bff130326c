package dev.hotloop.runtime.fabric8;

import dev.hotloop.runtime.Kind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.jackson.Jackson2JdkTypesModule;
import java.util.List;
import java.util.ServiceLoader;
import tools.jackson.databind.json.JsonMapper;

/**
 * The model classes that come with fabric8. Left to itself, fabric8 would also search the first caller's bundle for
 * some, and keep those in a static field, and with them the bundle.
 */
final class Models {
    private static final List<Class<? extends KubernetesResource>> TYPES =
            ServiceLoader.load(KubernetesResource.class, KubernetesResource.class.getClassLoader()).stream()
                    .<Class<? extends KubernetesResource>>map(ServiceLoader.Provider::type)
                    .toList();

    static final List<Kind<?>> KINDS = TYPES.stream()
            .filter(type -> HasMetadata.class.isAssignableFrom(type) && HasMetadata.getVersion(type) != null)
            .<Kind<?>>map(Kind::of)
            .toList();

    private Models() {}

    static KubernetesSerialization newSerialization() {
        JsonMapper mapper = JsonMapper.builderWithJackson2Defaults()
                .addModule(new Jackson2JdkTypesModule())
                .build();
        KubernetesSerialization serialization = new KubernetesSerialization(mapper, false);
        TYPES.forEach(serialization::registerKubernetesResource);
        return serialization;
    }
}
