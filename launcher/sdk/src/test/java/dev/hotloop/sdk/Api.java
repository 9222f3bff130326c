package dev.hotloop.sdk;

import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.osgi.Jar;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Tree;
import aQute.bnd.service.diff.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a bundle exports, as bnd sees it. Its text has a line for each type and, indented, one for each member, so that
 * a baseline can be read and reviewed. Whether adding or removing an element breaks users is bnd's judgement.
 */
record Api(List<Element> elements) {
    private static final String INDENT = "  ";

    /** fabric8's models, the methods of every object, and the interfaces that are generated from listed records. */
    private static final Pattern LEFT_OUT = Pattern.compile(
            "io\\.fabric8\\..*|(toString|hashCode|finalize|clone)\\(\\)|equals\\(java.lang.Object\\)|dev\\..*Withers");

    /** @param member empty for the type itself */
    record Element(String type, String member, boolean addingBreaks) {
        String id() {
            return member.isEmpty() ? type : type + ": " + member;
        }
    }

    static Api of(Path bundle) throws Exception {
        List<Element> elements = new ArrayList<>();
        try (Jar jar = new Jar(bundle.toFile())) {
            for (Tree exported : new DiffPluginImpl().tree(jar).get("<api>").getChildren()) {
                for (Tree type : lasting(exported).toList()) {
                    elements.add(new Element(words(type), "", false));
                    lasting(type)
                            .map(member -> new Element(words(type), describe(member), member.ifAdded() == Delta.MAJOR))
                            .forEach(elements::add);
                }
            }
        }
        return new Api(elements);
    }

    String text() {
        return elements.stream()
                .map(element -> (element.member().isEmpty() ? element.type() : INDENT + element.member()) + "\n")
                .collect(Collectors.joining());
    }

    /** What would break code that was built against the API with that text. */
    List<String> breaks(String baseline) {
        List<String> before = new ArrayList<>();
        String type = "";
        for (String line : baseline.lines().toList()) {
            type = line.startsWith(INDENT) ? type : line;
            before.add(new Element(type, line.startsWith(INDENT) ? line.strip() : "", false).id());
        }
        Set<String> known = new HashSet<>(before);
        Set<String> now = elements.stream().map(Element::id).collect(Collectors.toSet());
        return Stream.concat(
                        before.stream().filter(id -> !now.contains(id)).map(id -> "removed or changed: " + id),
                        elements.stream()
                                .filter(element -> element.addingBreaks()
                                        && known.contains(element.type())
                                        && !known.contains(element.id()))
                                .map(element -> "added: " + element.id()))
                .toList();
    }

    /** The children whose coming or going can break users. */
    private static Stream<Tree> lasting(Tree parent) {
        return Stream.of(parent.getChildren())
                .filter(child -> child.getType() != Type.VERSION)
                .filter(child -> child.getType() == Type.RETURN
                        || !LEFT_OUT.matcher(child.getName()).matches())
                .filter(child -> child.ifRemoved() == Delta.MAJOR || child.ifAdded() == Delta.MAJOR);
    }

    private static String describe(Tree member) {
        return Stream.concat(Stream.of(member), lasting(member)).map(Api::words).collect(Collectors.joining(" "));
    }

    private static String words(Tree element) {
        String name = element.getName().replaceAll("\\bjava\\.(lang|util)\\.(?=[A-Z])", "");
        return element.getType() == Type.ACCESS
                ? name
                : element.getType().name().toLowerCase(Locale.ROOT) + " " + name;
    }
}
