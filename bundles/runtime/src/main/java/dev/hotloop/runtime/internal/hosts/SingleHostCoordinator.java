package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.internal.lifecycle.Registry;
import dev.hotloop.runtime.internal.routing.Disabled;
import dev.hotloop.runtime.internal.routing.Policy;
import dev.hotloop.runtime.internal.routing.Share;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs everything that is not disabled. While the disabled set cannot be read it runs nothing. */
public final class SingleHostCoordinator implements Coordinator {
    private final Registry registry;
    private final Supplier<RuntimeConfig> settings;
    private final DisabledFile file;
    private @Nullable Disabled disabled;
    private volatile String problem = "";

    public SingleHostCoordinator(Registry registry, Supplier<RuntimeConfig> settings, DisabledFile file) {
        this.registry = registry;
        this.settings = settings;
        this.file = file;
    }

    @Override
    public String role() {
        return HostInfo.SINGLE;
    }

    @Override
    public String refusal() {
        return "";
    }

    @Override
    public boolean decided() {
        return problem.isEmpty();
    }

    @Override
    public List<String> problems() {
        String now = problem;
        return now.isEmpty() ? List.of() : List.of(now);
    }

    @Override
    public synchronized void change(UnaryOperator<Disabled> change) {
        Disabled next = change.apply(disabled != null ? disabled : file.read());
        file.write(next);
        disabled = next;
        review();
    }

    @Override
    public void require(String bundle, boolean required) {
        // There is no other host to bind.
    }

    @Override
    public synchronized void review() {
        try {
            disabled = disabled != null ? disabled : file.read();
            registry.apply(new Policy(settings.get().workspaces(), disabled, Map.of(), Share.ALL));
            problem = "";
        } catch (IllegalStateException e) {
            problem = String.valueOf(e.getMessage());
        }
    }

    @Override
    public synchronized void close() {
        registry.apply(Policy.UNDECIDED);
    }
}
