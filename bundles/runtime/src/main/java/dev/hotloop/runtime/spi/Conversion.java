package dev.hotloop.runtime.spi;

import dev.hotloop.runtime.Converter;
import dev.hotloop.runtime.Kind;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way between two versions of a kind.
 *
 * @param converter null if the two have the same shape
 */
public record Conversion(
        Kind<?> older, Kind<?> newer, @Nullable Converter<?, ?> converter) {
    /** Where a jar lists its conversions, each as its {@link #line}. */
    public static final String FILE = "META-INF/hotloop/conversions.txt";

    /** @throws IllegalArgumentException unless its class names the records of two versions of one kind */
    public static Conversion of(Converter<?, ?> converter) {
        String name = converter.getClass().getSimpleName();
        for (Type type : converter.getClass().getGenericInterfaces()) {
            if (type instanceof ParameterizedType generic
                    && generic.getRawType() == Converter.class
                    && generic.getActualTypeArguments()[0] instanceof Class<?> older
                    && generic.getActualTypeArguments()[1] instanceof Class<?> newer) {
                Conversion conversion = new Conversion(Kind.of(older), Kind.of(newer), converter);
                if (!conversion.resource().equals(resourceOf(conversion.newer))
                        || conversion.older.version().equals(conversion.newer.version())) {
                    throw new IllegalArgumentException(name + " must convert between two versions of one kind;"
                            + " give its records the same group and plural, and different versions");
                }
                return conversion;
            }
        }
        throw new IllegalArgumentException(
                name + " must name its two records itself, as in `implements Converter<DiskV1, Disk>`");
    }

    /** Reads the text of a {@link #FILE}, and makes the converters. */
    public static List<Conversion> read(String text, ClassLoader loader) throws ReflectiveOperationException {
        List<Conversion> all = new ArrayList<>();
        for (String line : text.lines().toList()) {
            String[] words = line.split(" ", -1);
            Class<?> first = loader.loadClass(words[3]);
            all.add(
                    words.length == 4
                            ? of((Converter<?, ?>) first.getConstructor().newInstance())
                            : new Conversion(Kind.of(first), Kind.of(loader.loadClass(words[4])), null));
        }
        return all;
    }

    /** The versions of a resource that the text of a {@link #FILE} converts. It loads no class. */
    public static Set<String> versionsIn(String text, String resource) {
        return text.lines()
                .filter(line -> line.startsWith(resource + " "))
                .flatMap(line -> Stream.of(line.split(" ", -1)).skip(1).limit(2))
                .collect(Collectors.toSet());
    }

    /** The resource, the two versions, and then the converter's class or else the two records'. */
    public String line() {
        String classes = converter != null
                ? converter.getClass().getName()
                : older.type().getName() + " " + newer.type().getName();
        return String.join(" ", resource(), older.version(), newer.version(), classes);
    }

    /** Such as {@code disks.example.com}. */
    public String resource() {
        return resourceOf(older);
    }

    private static String resourceOf(Kind<?> kind) {
        return kind.plural() + "." + kind.group();
    }
}
