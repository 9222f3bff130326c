package dev.hotloop.framework.settings;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The values last taken from each file. They are stored, so that a restart does not turn a typo into a default. */
final class LastGoodStore {
    private static final Logger log = LoggerFactory.getLogger(LastGoodStore.class);
    private static final String HEADER = "# Format 1. The host keeps the last good values here; edit the file in etc/.";

    private final Path directory;
    private final Map<String, Map<String, String>> byPid = new HashMap<>();

    LastGoodStore(Path directory) {
        this.directory = directory;
        try {
            SettingsFile.readAll(directory).stream()
                    .filter(file -> file.name().endsWith(SettingsFile.SUFFIX))
                    .forEach(file -> byPid.put(
                            file.pid(), CheckedSettings.of(file, null, Map.of()).good()));
        } catch (IOException e) {
            log.warn("cannot read the last good settings in {} ({}); make it readable", directory, e.toString());
        }
    }

    Map<String, String> of(String pid) {
        return byPid.getOrDefault(pid, Map.of());
    }

    void keep(String pid, Map<String, String> values) {
        if (values.equals(byPid.put(pid, values))) {
            return;
        }
        List<String> lines = new ArrayList<>(List.of(HEADER));
        values.forEach((key, value) -> lines.add(SettingsFile.format(key, value)));
        try {
            Path draft = Files.write(Files.createDirectories(directory).resolve(pid + ".tmp"), lines);
            Files.move(draft, file(pid), ATOMIC_MOVE);
        } catch (IOException e) {
            log.warn("cannot store the last good settings in {} ({}); make it writable", directory, e.toString());
        }
    }

    void forgetAllBut(Set<String> pids) {
        for (String pid : List.copyOf(byPid.keySet())) {
            if (!pids.contains(pid)) {
                byPid.remove(pid);
                try {
                    Files.deleteIfExists(file(pid));
                } catch (IOException e) {
                    log.warn("cannot remove {} ({}); remove it by hand", file(pid), e.toString());
                }
            }
        }
    }

    private Path file(String pid) {
        return directory.resolve(pid + SettingsFile.SUFFIX);
    }
}
