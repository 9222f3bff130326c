package dev.hotloop.framework;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.osgi.service.feature.FeatureBundle;
import org.osgi.service.feature.FeatureConfiguration;
import org.osgi.service.feature.FeatureExtension;
import org.osgi.service.feature.FeatureService;
import org.osgi.service.feature.ID;

/**
 * One OSGi Feature file.
 *
 * @param name the file's name without {@code .json}
 * @param includes the features that start before it, from the text extension {@code includes}
 * @param bundles in the order in which they start
 * @param configurations by PID
 */
record Feature(
        String name,
        String description,
        List<String> includes,
        List<ID> bundles,
        Map<String, Map<String, Object>> configurations) {
    static final String SUFFIX = ".json";

    static Feature read(Path file) {
        FeatureService service = ServiceLoader.load(FeatureService.class, Feature.class.getClassLoader())
                .iterator()
                .next();
        try (Reader reader = Files.newBufferedReader(file)) {
            var feature = service.readFeature(reader);
            String fileName = file.getFileName().toString();
            FeatureExtension includes = feature.getExtensions().get("includes");
            return new Feature(
                    fileName.substring(0, fileName.length() - SUFFIX.length()),
                    feature.getDescription().orElse(""),
                    includes == null ? List.of() : includes.getText(),
                    feature.getBundles().stream().map(FeatureBundle::getID).toList(),
                    feature.getConfigurations().values().stream()
                            .collect(Collectors.toMap(FeatureConfiguration::getPid, FeatureConfiguration::getValues)));
        } catch (IOException | RuntimeException e) {
            throw new HostException(file + " is not an OSGi Feature (" + e.getMessage() + "); correct or remove it", e);
        }
    }
}
