package dev.hotloop.withers.internal;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;

/**
 * Writes the interface {@code BidSpecWithers} for a record {@code Bid.Spec} that says it implements it. The interface
 * has a {@code with} method for each component, and, if every component has a zero value, a static {@code empty()}.
 * For a kind it also has {@code specOrEmpty()} and {@code statusOrEmpty()}, which give the type's {@code EMPTY} for null.
 */
@SupportedAnnotationTypes("*")
public final class WithersProcessor extends AbstractProcessor {
    private static final String NULLABLE = "org.jspecify.annotations.Nullable";

    /** Called by the compiler. */
    public WithersProcessor() {}

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        visit(round.getRootElements());
        return false;
    }

    private void visit(Collection<? extends Element> elements) {
        for (TypeElement type : ElementFilter.typesIn(elements)) {
            if (wantsWithers(type)) {
                write(type);
            }
            visit(type.getEnclosedElements());
        }
    }

    private static boolean wantsWithers(TypeElement type) {
        return type.getKind() == ElementKind.RECORD
                && type.getInterfaces().stream()
                        .anyMatch(face -> element(face).getSimpleName().contentEquals(flatName(type) + "Withers"));
    }

    private void write(TypeElement record) {
        String pkg = processingEnv.getElementUtils().getPackageOf(record).getQualifiedName() + "";
        String name = flatName(record) + "Withers";
        try (Writer out = processingEnv
                .getFiler()
                .createSourceFile(pkg + "." + name, record)
                .openWriter()) {
            out.write("package %s;\n\n/** Changed copies of a {@link %s}. Generated. */\n".formatted(pkg, record));
            List<VariableElement> parts = kindParts(record);
            // A default method implements only what its own interface inherits.
            String parents =
                    parts.isEmpty() ? "" : " extends " + record.getInterfaces().get(0);
            // bnd does not see that nobody else can implement a sealed interface.
            out.write("@org.osgi.annotation.versioning.ProviderType\n");
            out.write("public sealed interface %s%s permits %s {\n".formatted(name, parents, record));
            for (VariableElement part : parts) {
                out.write(orEmpty(part));
            }
            Optional<String> empty = empty(record);
            if (empty.isPresent()) {
                out.write("    static %s empty() {\n        return %s;\n    }\n".formatted(record, empty.get()));
            }
            for (VariableElement field : fields(record)) {
                if (!parts.isEmpty()) {
                    // Declared again, or bnd would take the inherited accessor for one that users must implement.
                    out.write("\n    %s %s();\n".formatted(source(field.asType()), field.getSimpleName()));
                }
                out.write(wither(record, field));
            }
            out.write("}\n");
        } catch (IOException e) {
            processingEnv.getMessager().printMessage(Diagnostic.Kind.ERROR, "Cannot write " + name + ": " + e, record);
        }
    }

    private static String wither(TypeElement record, VariableElement changed) {
        String name = changed.getSimpleName().toString();
        String method = "with" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
        String arguments = fields(record).stream()
                .map(field -> field.equals(changed) ? name : "$old." + field.getSimpleName() + "()")
                .collect(joining(", "));
        return """

                    default %1$s %2$s(%3$s %4$s) {
                        %1$s $old = (%1$s) this;
                        return new %1$s(%5$s);
                    }
                """.formatted(record, method, source(changed.asType()), name, arguments);
    }

    /** The spec and the status of a record that begins with metadata. */
    private static List<VariableElement> kindParts(TypeElement record) {
        List<VariableElement> fields = fields(record);
        return fields.stream()
                .filter(field -> fields.get(0).getSimpleName().contentEquals("metadata")
                        && field.getSimpleName().toString().matches("spec|status"))
                .toList();
    }

    private static String orEmpty(VariableElement part) {
        return """

                    default %1$s %2$sOrEmpty() {
                        return java.util.Objects.requireNonNullElse(%2$s(), %1$s.EMPTY);
                    }
                """.formatted(element(part.asType()), part.getSimpleName());
    }

    private static Optional<String> empty(TypeElement record) {
        List<Optional<String>> zeros =
                fields(record).stream().map(field -> zero(field.asType())).toList();
        return zeros.contains(Optional.<String>empty())
                ? Optional.empty()
                : Optional.of(zeros.stream().map(Optional::get).collect(joining(", ", "new " + record + "(", ")")));
    }

    private static Optional<String> zero(TypeMirror type) {
        if (type.getKind().isPrimitive()) {
            return Optional.of(type.getKind() == TypeKind.BOOLEAN ? "false" : "0");
        }
        if (nullable(type)) {
            return Optional.of("null");
        }
        TypeElement element = element(type);
        return switch (element.getQualifiedName().toString()) {
            case "java.lang.String" -> Optional.of("\"\"");
            case "java.util.List", "java.util.Set", "java.util.Map" -> Optional.of(element + ".of()");
            case "tools.jackson.databind.JsonNode" ->
                Optional.of("tools.jackson.databind.node.JsonNodeFactory.instance.objectNode()");
            default -> wantsWithers(element) ? empty(element) : Optional.empty();
        };
    }

    /** The type as source text. Its own {@code toString} puts annotations where the language does not allow them. */
    private static String source(TypeMirror type) {
        if (!(type instanceof DeclaredType declared)) {
            return type.toString();
        }
        Element element = declared.asElement();
        String arguments = declared.getTypeArguments().isEmpty()
                ? ""
                : declared.getTypeArguments().stream()
                        .map(WithersProcessor::source)
                        .collect(joining(", ", "<", ">"));
        String mark = nullable(type) ? "@" + NULLABLE + " " : "";
        return element.getEnclosingElement() + "." + mark + element.getSimpleName() + arguments;
    }

    private static boolean nullable(TypeMirror type) {
        return type.getAnnotationMirrors().stream()
                .anyMatch(mark -> mark.getAnnotationType().toString().equals(NULLABLE));
    }

    /** The fields stand in for the components, whose type annotations JDK 17 does not report. */
    private static List<VariableElement> fields(TypeElement record) {
        return ElementFilter.fieldsIn(record.getEnclosedElements()).stream()
                .filter(field -> !field.getModifiers().contains(Modifier.STATIC))
                .toList();
    }

    private static String flatName(Element type) {
        return (type.getEnclosingElement() instanceof TypeElement outer ? flatName(outer) : "") + type.getSimpleName();
    }

    private static TypeElement element(TypeMirror type) {
        return (TypeElement) ((DeclaredType) type).asElement();
    }
}
