package dev.hotloop.shell.internal.commands;

import dev.hotloop.deployer.Deployer;
import dev.hotloop.deployer.Deployment;
import dev.hotloop.host.Escapes;
import dev.hotloop.host.Host;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completes a word from what the host knows. What an argument can be follows from its label, such as NAME. */
public record Completion(Services services) {
    private static final List<String> LEVELS = List.of("trace", "debug", "info", "warn", "error", "off", "default");

    /**
     * @param words those before the cursor, the last of them unfinished
     * @param commands every command of Gogo, as scope:name
     */
    public List<String> of(List<String> words, Collection<String> commands, Path directory) {
        String begun = words.get(words.size() - 1);
        Stream<String> candidates = words.size() == 1
                ? commands.stream().map(command -> command.replaceFirst("^(hotloop|felix|gogo):", ""))
                : Commands.describe(words.get(0)).stream()
                        .flatMap(command -> arguments(command.getCommandSpec(), words, directory));
        return candidates
                .filter(candidate ->
                        candidate.startsWith(begun) && Escapes.line(candidate).equals(candidate))
                .distinct()
                .sorted()
                .toList();
    }

    private Stream<String> arguments(CommandSpec command, List<String> words, Path directory) {
        String begun = words.get(words.size() - 1);
        if (begun.startsWith("-")) {
            return command.options().stream()
                    .filter(option -> !option.hidden())
                    .flatMap(option -> Arrays.stream(option.names()));
        }
        return argumentAtEnd(command, words).stream().flatMap(argument -> values(argument, begun, directory));
    }

    private static Optional<ArgSpec> argumentAtEnd(CommandSpec command, List<String> words) {
        int position = 0;
        OptionSpec wantsValue = null;
        for (String word : words.subList(1, words.size() - 1)) {
            if (wantsValue == null && !word.startsWith("-")) {
                position++;
            }
            OptionSpec option = command.optionsMap().get(word);
            wantsValue = option != null && option.arity().min() > 0 ? option : null;
        }
        if (wantsValue != null) {
            return Optional.of(wantsValue);
        }
        return position < command.positionalParameters().size()
                ? Optional.of(command.positionalParameters().get(position))
                : Optional.empty();
    }

    private Stream<String> values(ArgSpec argument, String begun, Path directory) {
        if (argument.type().isEnum()) {
            return Arrays.stream(argument.type().getEnumConstants()).map(Object::toString);
        }
        return switch (argument.paramLabel()) {
            case "NAME" -> names();
            case "WORKSPACE", "PATTERN" ->
                services.findAdmin().map(Admin::workspaces).orElse(List.of()).stream()
                        .map(WorkspaceInfo::path);
            case "FEATURE" -> services.host().features().stream().map(Host.Feature::name);
            case "LOGGER" -> Stream.concat(services.host().logLevels().keySet().stream(), LEVELS.stream());
            case "LEVEL" -> LEVELS.stream();
            case "COMMAND" -> Commands.names().stream();
            case "JAR" -> jars(directory, begun.substring(0, begun.lastIndexOf('/') + 1)).stream();
            default -> Stream.empty();
        };
    }

    private Stream<String> names() {
        return Stream.concat(
                services.findAdmin().map(Admin::controllers).orElse(List.of()).stream()
                        .flatMap(controller -> Stream.of(controller.name(), controller.bundle())),
                services.findDeployer().map(Deployer::deployments).orElse(List.of()).stream()
                        .map(Deployment::bundle));
    }

    private static List<String> jars(Path directory, String folder) {
        try (Stream<Path> files = Files.list(directory.resolve(folder))) {
            return files.map(file -> folder + file.getFileName() + (Files.isDirectory(file) ? "/" : ""))
                    .filter(name -> name.endsWith("/") || name.endsWith(".jar"))
                    .toList();
        } catch (IOException | InvalidPathException nothingToOffer) {
            return List.of();
        }
    }
}
