package dev.hotloop.manifests.generator;

import com.sun.source.doctree.DocCommentTree;
import com.sun.source.doctree.DocTree;
import com.sun.source.doctree.EndElementTree;
import com.sun.source.doctree.EntityTree;
import com.sun.source.doctree.LinkTree;
import com.sun.source.doctree.LiteralTree;
import com.sun.source.doctree.ParamTree;
import com.sun.source.doctree.StartElementTree;
import com.sun.source.doctree.TextTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.DocTrees;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** The Javadoc of a project's types and record components, as plain text. What has none has the empty description. */
final class Descriptions {
    static final Descriptions NONE = new Descriptions();

    private static final String PARAGRAPH = "\0";

    /** By canonical name, and for a component with {@code #} and its name after that. */
    private final Map<String, String> texts = new HashMap<>();

    private Descriptions() {}

    /** Class files have no comments, so this parses the sources. */
    static Descriptions in(Path sources) throws IOException {
        Descriptions descriptions = new Descriptions();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (Stream<Path> all = Files.isDirectory(sources) ? Files.walk(sources) : Stream.empty();
                StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            List<Path> java =
                    all.filter(file -> file.toString().endsWith(".java")).toList();
            if (!java.isEmpty()) {
                JavacTask task = (JavacTask) compiler.getTask(
                        null,
                        files,
                        problem -> {},
                        List.of("-proc:none"),
                        null,
                        files.getJavaFileObjectsFromPaths(java));
                for (CompilationUnitTree unit : task.parse()) {
                    String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
                    descriptions.read(DocTrees.instance(task), new TreePath(unit), prefix, unit.getTypeDecls());
                }
            }
        }
        return descriptions;
    }

    String of(Class<?> type) {
        return texts.getOrDefault(String.valueOf(type.getCanonicalName()), "");
    }

    String of(RecordComponent component) {
        return texts.getOrDefault(component.getDeclaringRecord().getCanonicalName() + "#" + component.getName(), "");
    }

    private void read(DocTrees trees, TreePath parent, String prefix, List<? extends Tree> members) {
        for (Tree member : members) {
            if (member instanceof ClassTree type) {
                TreePath path = new TreePath(parent, type);
                String name = prefix + type.getSimpleName();
                DocCommentTree comment = trees.getDocCommentTree(path);
                if (comment != null) {
                    texts.put(name, paragraphs(comment.getFullBody()));
                    for (DocTree tag : comment.getBlockTags()) {
                        if (tag instanceof ParamTree param) {
                            texts.put(name + "#" + param.getName(), paragraphs(param.getDescription()));
                        }
                    }
                }
                read(trees, path, name + ".", type.getMembers());
            }
        }
    }

    /** Where the source's lines break makes no difference, so formatting it does not make a new schema. */
    private static String paragraphs(List<? extends DocTree> parts) {
        return Arrays.stream(text(parts).split(PARAGRAPH, -1))
                .map(paragraph -> paragraph.replaceAll("\\s+", " ").strip())
                .filter(paragraph -> !paragraph.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    private static String text(List<? extends DocTree> parts) {
        return parts.stream().map(Descriptions::text).collect(Collectors.joining());
    }

    private static String text(DocTree part) {
        if (part instanceof TextTree plain) {
            return plain.getBody();
        }
        if (part instanceof LiteralTree literal) {
            return literal.getBody().getBody();
        }
        if (part instanceof LinkTree link) {
            return link.getLabel().isEmpty()
                    ? String.valueOf(link.getReference()).replaceFirst("^#", "").replace('#', '.')
                    : text(link.getLabel());
        }
        if (part instanceof StartElementTree element) {
            return element.getName().toString().matches("(?i)p|li|br") ? PARAGRAPH : "";
        }
        if (part instanceof EntityTree entity) {
            return Map.of("lt", "<", "gt", ">", "amp", "&", "quot", "\"", "nbsp", " ")
                    .getOrDefault(entity.getName().toString(), entity.toString());
        }
        return part instanceof EndElementTree ? "" : part.toString();
    }
}
