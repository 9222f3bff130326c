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
 * @param isDefault whether it has the category {@code default}
 * @param texts the lines of each text extension, by its name
 * @param bundles in the order in which they start
 * @param configurations by PID
 */
record Feature(
        String name,
        String description,
        boolean isDefault,
        Map<String, Object> variables,
        Map<String, List<String>> texts,
        List<ID> bundles,
        Map<String, Map<String, Object>> configurations) {
    static final String SUFFIX = ".json";

    private static final FeatureService SERVICE = ServiceLoader.load(
                    FeatureService.class, Feature.class.getClassLoader())
            .iterator()
            .next();

    /** The features that start before this one. */
    List<String> includes() {
        return texts.getOrDefault("includes", List.of());
    }

    static Feature read(Path file) {
        try (Reader reader = Files.newBufferedReader(file)) {
            var feature = SERVICE.readFeature(reader);
            String fileName = file.getFileName().toString();
            return new Feature(
                    fileName.substring(0, fileName.length() - SUFFIX.length()),
                    feature.getDescription().orElse(""),
                    feature.getCategories().contains("default"),
                    feature.getVariables(),
                    feature.getExtensions().values().stream()
                            .filter(extension -> extension.getType() == FeatureExtension.Type.TEXT)
                            .collect(Collectors.toMap(FeatureExtension::getName, FeatureExtension::getText)),
                    feature.getBundles().stream().map(FeatureBundle::getID).toList(),
                    feature.getConfigurations().values().stream()
                            .collect(Collectors.toMap(FeatureConfiguration::getPid, FeatureConfiguration::getValues)));
        } catch (IOException | RuntimeException e) {
            throw new HostException(file + " is not an OSGi Feature (" + e.getMessage() + "); correct or remove it", e);
        }
    }
}
