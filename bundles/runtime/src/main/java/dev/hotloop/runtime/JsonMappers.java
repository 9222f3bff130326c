package dev.hotloop.runtime;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.Range;
import dev.hotloop.runtime.schema.Required;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * Configures Jackson to keep the promises of {@link Json}. A tree that is made from a value must be the same as the tree
 * that is parsed from the server's copy of it. Otherwise the object would be written at every reconcile.
 */
final class JsonMappers {
    /** The server's own limit. */
    private static final int MAX_DEPTH = 10_000;

    private JsonMappers() {}

    static JsonMapper create() {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .maxNameLength(Integer.MAX_VALUE)
                        .build())
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .build())
                .build();
        SimpleModule values = new SimpleModule()
                .addAbstractTypeMapping(Set.class, LinkedHashSet.class)
                .addSerializer(Set.class, new SetSerializer())
                .addSerializer(byte[].class, new BytesSerializer());
        List.of(double.class, Double.class, float.class, Float.class, BigDecimal.class)
                .forEach(type -> values.<Number>addSerializer(type, new DecimalSerializer()));
        JsonMapper.Builder builder = JsonMapper.builder(factory)
                .addModule(values)
                .addHandler(new KubernetesFormats())
                .annotationIntrospector(new SchemaIntrospector())
                .disable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
                .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
                .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .changeDefaultPropertyInclusion(all -> all.withValueInclusion(JsonInclude.Include.NON_ABSENT));
        for (Class<?> container : List.of(List.class, Set.class, Map.class)) {
            builder.withConfigOverride(
                    container,
                    override -> override.setIncludeAsProperty(including(JsonInclude.Include.NON_EMPTY))
                            .setNullHandling(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)));
        }
        return builder.build();
    }

    private static JsonInclude.Value including(JsonInclude.Include values) {
        return JsonInclude.Value.construct(values, JsonInclude.Include.ALWAYS);
    }

    /** Writes an empty or zero component where leaving it out would mean something else to the server. */
    private static final class SchemaIntrospector extends JacksonAnnotationIntrospector {
        @Override
        public JsonInclude.Value findPropertyInclusion(MapperConfig<?> config, Annotated member) {
            if (member instanceof AnnotatedMethod method
                    && method.getDeclaringClass().isRecord()) {
                for (RecordComponent component : method.getDeclaringClass().getRecordComponents()) {
                    if (component.getName().equals(method.getName()) && writesEmpty(component)) {
                        return including(JsonInclude.Include.NON_ABSENT);
                    }
                }
            }
            return super.findPropertyInclusion(config, member);
        }

        private static boolean writesEmpty(RecordComponent component) {
            if (component.getAccessor().isAnnotationPresent(JsonInclude.class)) {
                return false;
            }
            Range range = component.getAnnotation(Range.class);
            boolean zeroMeansUnset = component.getType() == String.class
                    || (range != null && (range.min() > 0 || range.max() < 0) && !isContainer(component.getType()));
            return component.isAnnotationPresent(Required.class)
                    || component.isAnnotationPresent(NotRequired.class)
                    || (component.isAnnotationPresent(Default.class) && !zeroMeansUnset);
        }

        private static boolean isContainer(Class<?> type) {
            return type == List.class || type == Set.class || type == Map.class;
        }
    }

    private static final class SetSerializer extends ValueSerializer<Object> {
        @Override
        public void serialize(Object set, JsonGenerator out, SerializationContext context) {
            context.writeTree(out, Json.tree(set));
        }

        @Override
        public boolean isEmpty(SerializationContext context, Object set) {
            return ((Set<?>) set).isEmpty();
        }
    }

    /** Jackson would make a binary node, which differs from the string that the server sends back. */
    private static final class BytesSerializer extends ValueSerializer<byte[]> {
        @Override
        public void serialize(byte[] bytes, JsonGenerator out, SerializationContext context) {
            out.writeString(Base64.getEncoder().encodeToString(bytes));
        }

        @Override
        public boolean isEmpty(SerializationContext context, byte[] bytes) {
            return bytes.length == 0;
        }
    }

    /** The server keeps a number as a long or a double, and sends a double back with the fewest digits that identify it. */
    private static final class DecimalSerializer extends ValueSerializer<Number> {
        @Override
        public void serialize(Number number, JsonGenerator out, SerializationContext context) {
            double nearest = number.doubleValue();
            if (!Double.isFinite(nearest)) {
                context.reportMappingProblem("The server cannot store the number %s. Use null or a String.", number);
            }
            // Double.toString has needless digits before JDK 19.
            BigDecimal stored = new BigDecimal(
                    number instanceof Float single
                            ? NumberOutput.toString(single.floatValue(), true)
                            : NumberOutput.toString(nearest, true));
            if (!(number instanceof BigDecimal exact)) {
                out.writeNumber(stored);
            } else if (exact.compareTo(stored) == 0 || isSubnormal(nearest)) {
                out.writeNumber(exact);
            } else if (exact.compareTo(BigDecimal.valueOf(exact.longValue())) == 0) {
                out.writeNumber(exact.longValue());
            } else {
                context.reportMappingProblem(
                        "The server would round the number %s to %s. Round it to 15 digits, or use a String.",
                        exact, stored);
            }
        }

        /** Java and Go print some of these differently: 4.9E-324 and 5e-324. */
        private static boolean isSubnormal(double number) {
            return number != 0 && Math.abs(number) < Double.MIN_NORMAL;
        }
    }
}
