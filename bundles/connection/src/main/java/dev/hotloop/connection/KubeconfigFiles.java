package dev.hotloop.connection;

import static dev.hotloop.connection.Kubeconfig.orEmpty;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Some parsed files, seen as one. For each name, and for the current context, the first file wins. */
record KubeconfigFiles(String names, List<io.fabric8.kubernetes.api.model.Config> files) {
    Config merge(String context) {
        Config config = Config.empty();
        // With a token provider set, fabric8 does not run the exec plugin itself.
        config.setOauthTokenProvider(() -> "");
        KubeConfigUtils.merge(config, context, files.toArray(io.fabric8.kubernetes.api.model.Config[]::new));
        return config;
    }

    String contextName(String asked) {
        String name = asked;
        for (io.fabric8.kubernetes.api.model.Config file : files) {
            name = name.isEmpty() ? orEmpty(file.getCurrentContext()) : name;
        }
        List<String> known = contexts().stream().map(NamedContext::getName).toList();
        if (name.isEmpty() && known.size() != 1) {
            throw new KubeconfigException("The kubeconfig " + names + " has no current context. "
                    + (known.isEmpty()
                            ? "Check that it is a kubeconfig."
                            : "Choose one with --context: " + String.join(", ", known) + "."));
        }
        return name.isEmpty() ? orEmpty(known.get(0)) : name;
    }

    Context context(String name) {
        return find("context", name, contexts(), NamedContext::getName).getContext();
    }

    Cluster cluster(String name) {
        List<NamedCluster> all = files.stream()
                .flatMap(file -> file.getClusters().stream())
                .filter(entry -> entry.getCluster() != null)
                .toList();
        return find("cluster", name, all, NamedCluster::getName).getCluster();
    }

    AuthInfo user(String name) {
        List<NamedAuthInfo> all =
                files.stream().flatMap(file -> file.getUsers().stream()).toList();
        return find("user", name, all, NamedAuthInfo::getName).getUser();
    }

    private List<NamedContext> contexts() {
        return files.stream()
                .flatMap(file -> file.getContexts().stream())
                .filter(entry -> entry.getContext() != null)
                .toList();
    }

    private <T> T find(String section, String name, List<T> entries, Function<T, String> nameOf) {
        String known = entries.stream().map(nameOf).distinct().collect(Collectors.joining(", "));
        return entries.stream()
                .filter(entry -> name.equals(nameOf.apply(entry)))
                .findFirst()
                .orElseThrow(() -> new KubeconfigException("The kubeconfig " + names + " has no " + section + " '"
                        + name + "'. " + (known.isEmpty() ? "Add it." : "Add it, or use one of: " + known + ".")));
    }
}
