package dev.hotloop.framework.settings;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.osgi.framework.Bundle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The schemas of the installed bundles. Thread-safe. It holds nothing that would keep a bundle's classes alive. */
final class Schemas {
    private static final Logger log = LoggerFactory.getLogger(Schemas.class);

    private final Map<Long, List<Schema>> byBundle = new ConcurrentSkipListMap<>();

    void read(Bundle bundle) {
        Enumeration<String> paths = bundle.getEntryPaths(Schema.DIRECTORY);
        List<Schema> schemas = new ArrayList<>();
        for (String path : paths == null ? List.<String>of() : Collections.list(paths)) {
            if (path.endsWith(".xml")) {
                try (InputStream document = bundle.getEntry(path).openStream()) {
                    schemas.addAll(Schema.read(document));
                } catch (IOException e) {
                    log.warn("{} in {} is malformed, so its settings go unchecked: {}", path, bundle, e.getMessage());
                }
            }
        }
        byBundle.put(bundle.getBundleId(), schemas);
    }

    void forget(Bundle bundle) {
        byBundle.remove(bundle.getBundleId());
    }

    /** Of two versions side by side, the one installed later counts. */
    Map<String, Schema> byPid() {
        Map<String, Schema> byPid = new TreeMap<>();
        byBundle.values().forEach(schemas -> schemas.forEach(schema -> byPid.put(schema.pid(), schema)));
        return byPid;
    }
}
