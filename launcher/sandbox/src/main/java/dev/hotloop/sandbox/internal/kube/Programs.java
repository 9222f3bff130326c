package dev.hotloop.sandbox.internal.kube;

import dev.hotloop.sandbox.internal.Lifetime;
import dev.hotloop.sandbox.internal.Unavailable;
import dev.hotloop.sandbox.internal.UserEnvironment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The three programs of the backend.
 *
 * @param origin where they came from, in words for the user
 */
public record Programs(Path etcd, Path apiServer, Path controllerManager, String origin) {
    private static final String VERSION = "1.34";
    private static final String NAMES = "etcd, kube-apiserver and kube-controller-manager";
    private static final String REMEDY = "put " + NAMES + " (Kubernetes " + VERSION + ") on PATH";

    /** Looks on PATH, then in the user's cache, then installs from conda-forge into the cache. */
    public static Programs find(UserEnvironment user, Consumer<String> progress, Lifetime lifetime)
            throws Unavailable, InterruptedException {
        Path prefix = user.cache().resolve("kubernetes-" + VERSION);
        CondaPrefix cache = new CondaPrefix(prefix);
        Optional<Programs> found =
                locate(user::onPath, "found " + NAMES + " on PATH").or(() -> locate(cache::program, "found " + prefix));
        if (found.isPresent()) {
            return found.get();
        }
        Path installer = CondaPrefix.installer(user)
                .orElseThrow(() -> new Unavailable(
                        NAMES + " are not all on PATH, nor is micromamba, mamba or conda",
                        "install micromamba, or " + REMEDY));
        try {
            progress.accept("installing Kubernetes " + VERSION + " and etcd from conda-forge into " + prefix);
            cache.install(installer, List.of("kubernetes-server=" + VERSION, "etcd"), user, lifetime);
        } catch (IOException e) {
            throw new Unavailable("installing Kubernetes from conda-forge failed: " + e.getMessage(), REMEDY);
        }
        return locate(cache::program, "installed into " + prefix)
                .orElseThrow(() -> new Unavailable(prefix + " lacks one of " + NAMES, "delete it, or " + REMEDY));
    }

    private static Optional<Programs> locate(Function<String, Optional<Path>> lookup, String origin) {
        List<Path> paths = Stream.of("etcd", "kube-apiserver", "kube-controller-manager")
                .flatMap(name -> lookup.apply(name).stream())
                .toList();
        return paths.size() == 3
                ? Optional.of(new Programs(paths.get(0), paths.get(1), paths.get(2), origin))
                : Optional.empty();
    }
}
