package dev.hotloop.framework.settings;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.felix.metatype.AD;
import org.apache.felix.metatype.Designate;
import org.apache.felix.metatype.MetaData;
import org.apache.felix.metatype.MetaDataReader;
import org.apache.felix.metatype.OCD;

/**
 * The settings of one PID. It is read from the metatype document and not from the metatype service, which hides the
 * limits of a number and answers only for a bundle that is resolved.
 */
public record Schema(String pid, List<Setting> settings) {
    /** Where a bundle keeps its metatype documents. */
    public static final String DIRECTORY = "OSGI-INF/metatype/";

    /** The schemas in one metatype document. Those of factory configurations are left out. */
    public static List<Schema> read(InputStream document) throws IOException {
        MetaData data = new MetaDataReader().parse(document);
        List<Schema> schemas = new ArrayList<>();
        if (data == null || data.getDesignates() == null || data.getObjectClassDefinitions() == null) {
            return schemas;
        }
        for (Object each : data.getDesignates()) {
            if (each instanceof Designate designate
                    && designate.getFactoryPid() == null
                    && data.getObjectClassDefinitions()
                                    .get(designate.getObject().getOcdRef())
                            instanceof OCD definition) {
                schemas.add(of(designate.getPid(), definition));
            }
        }
        return schemas;
    }

    /** Config Admin ignores the case of keys, and so does this. */
    Optional<Setting> setting(String key) {
        return settings.stream()
                .filter(setting -> setting.key().equalsIgnoreCase(key))
                .findFirst();
    }

    private static Schema of(String pid, OCD definition) {
        Map<?, ?> attributes = definition.getAttributeDefinitions();
        Stream<?> declared = attributes == null ? Stream.empty() : attributes.values().stream();
        return new Schema(pid, declared.map(each -> Setting.of(pid, (AD) each)).toList());
    }
}
