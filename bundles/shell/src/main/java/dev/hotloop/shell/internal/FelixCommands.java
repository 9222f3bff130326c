package dev.hotloop.shell.internal;

import static dev.hotloop.shell.internal.commands.CommandException.FAILED;
import static java.util.stream.Collectors.joining;

import dev.hotloop.runtime.admin.Planner;
import dev.hotloop.shell.internal.commands.CommandException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.felix.service.command.Converter;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/** Adapts Felix's own commands, so that they take a bundle by name as well as by id, and their failures show in the exit status. */
@Component(service = {Converter.class, FelixCommands.class})
public final class FelixCommands implements Converter {
    private static final Set<String> TAKE_BUNDLES =
            Set.of("start", "stop", "update", "uninstall", "refresh", "resolve", "headers");
    private static final Set<String> SILENT_ON_SUCCESS = Set.of("start", "stop", "update", "uninstall");

    private final BundleContext context;

    @Activate
    public FelixCommands(BundleContext context) {
        this.context = context;
    }

    /** The arguments, with bundles given by id. Options and URLs stay as they are. */
    List<String> argumentsOf(Line.Words line) {
        if (!TAKE_BUNDLES.contains(line.shortCommand())) {
            return line.arguments();
        }
        return line.arguments().stream()
                .map(word -> word.startsWith("-") || word.contains(":")
                        ? word
                        : Long.toString(bundle(word).getBundleId()))
                .toList();
    }

    /** These commands return their error messages instead of throwing them. */
    void requireSuccess(Line.Words line, @Nullable Object result) {
        if (SILENT_ON_SUCCESS.contains(line.shortCommand()) && result instanceof String text && !text.isBlank()) {
            throw new CommandException(FAILED, text.strip());
        }
    }

    @Override
    public @Nullable Object convert(Class<?> wanted, Object given) {
        return wanted == Bundle.class && given.toString().matches("\\d{1,18}")
                ? context.getBundle(Long.parseLong(given.toString()))
                : null;
    }

    @Override
    public @Nullable CharSequence format(Object target, int level, Converter escape) {
        return target instanceof Bundle bundle ? describe(bundle) : null;
    }

    private Bundle bundle(String name) {
        // Libraries have short names such as "runtime" too, so Hotloop's own bundles come first.
        for (String ending : List.of(".dev.hotloop." + name, "." + name)) {
            List<Bundle> found = Arrays.stream(context.getBundles())
                    .filter(bundle -> !bundle.getLocation().contains(Planner.MARK))
                    .filter(bundle -> name.equals(Long.toString(bundle.getBundleId()))
                            || ("." + bundle.getSymbolicName()).endsWith(ending))
                    .toList();
            if (found.size() == 1) {
                return found.get(0);
            }
            if (found.size() > 1) {
                throw new CommandException(
                        FAILED,
                        found.stream()
                                .map(FelixCommands::describe)
                                .collect(joining(" or ", name + " could be ", ". Give the number.")));
            }
        }
        throw new CommandException(FAILED, "There is no bundle " + name + ". `lb` lists them.");
    }

    private static String describe(Bundle bundle) {
        return bundle.getBundleId() + " " + bundle.getSymbolicName();
    }
}
