package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.support.Sha256;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Bundle;

/** Describes bundles, reading each jar once. Thread-safe. */
final class Origins {
    private static final int SHOWN_BYTES = 4;

    private final Map<Long, Origin> known = new ConcurrentHashMap<>();

    Origin of(Bundle bundle) {
        return known.computeIfAbsent(bundle.getBundleId(), id -> {
            String name = Objects.requireNonNullElse(bundle.getSymbolicName(), "bundle-" + id);
            String version = bundle.getVersion() + hash(bundle.getLocation());
            return new Origin(id, name, version, Declarations.of(bundle, Origin.shortName(name)));
        });
    }

    /** The bundle has been updated or uninstalled. */
    void forget(long bundleId) {
        known.remove(bundleId);
    }

    /** Empty unless the location is a file that can be read. */
    private static String hash(String location) {
        String url = location.replaceFirst("^reference:", "");
        if (!url.startsWith("file:")) {
            return "";
        }
        String path = url.substring("file:".length()).replaceFirst("[?#].*", "").replaceFirst("^/+", "/");
        try {
            Path file = Files.exists(Path.of(path))
                    ? Path.of(path)
                    : Path.of(URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8));
            MessageDigest sha = Sha256.newDigest();
            Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), sha));
            return "+" + HexFormat.of().formatHex(sha.digest(), 0, SHOWN_BYTES);
        } catch (IOException | IllegalArgumentException e) {
            return "";
        }
    }
}
