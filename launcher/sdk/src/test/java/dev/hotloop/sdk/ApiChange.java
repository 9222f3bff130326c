package dev.hotloop.sdk;

import aQute.bnd.differ.Baseline;
import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.osgi.Instructions;
import aQute.bnd.osgi.Jar;
import aQute.bnd.osgi.Processor;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Diff;
import aQute.bnd.service.diff.Tree;
import aQute.bnd.service.diff.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What bnd's baselining finds between two builds of a bundle.
 *
 * @param breaks each element whose removal or addition breaks users
 * @param wrongVersions each exported package whose version does not fit its change
 */
record ApiChange(List<String> breaks, List<String> wrongVersions) {
    private static final String NOT_API = "!io.fabric8.*, !dev.hotloop.runtime.spi";

    static ApiChange between(Path before, Path after) throws Exception {
        ApiChange change = new ApiChange(new ArrayList<>(), new ArrayList<>());
        try (Jar older = new Jar(before.toFile());
                Jar newer = new Jar(after.toFile());
                Processor reporter = new Processor()) {
            new Baseline(reporter, new DiffPluginImpl())
                    .baseline(newer, older, new Instructions(NOT_API + ", *"))
                    .forEach(change::add);
        }
        return change;
    }

    private void add(Baseline.Info info) {
        List<String> found =
                breaksIn(info.packageDiff, "", info.packageDiff.getNewer()).toList();
        breaks.addAll(found);
        if (info.packageDiff.getDelta() == Delta.ADDED || info.packageDiff.getDelta() == Delta.REMOVED) {
            return;
        }
        // bnd asks for a new major version after a break, but then no released jar would resolve.
        var least = found.isEmpty() && info.packageDiff.getDelta() != Delta.MAJOR
                ? info.suggestedVersion
                : info.olderVersion.bumpMinor();
        var limit = info.olderVersion.bumpMajor();
        if ((info.mismatch && info.newerVersion.compareTo(least) < 0) || info.newerVersion.compareTo(limit) >= 0) {
            wrongVersions.add("%s is %s; give it a @Version from %s and below %s"
                    .formatted(info.packageName, info.newerVersion, least, limit));
        }
    }

    private static Stream<String> breaksIn(Diff diff, String parent, Tree newPackage) {
        String element = parent + " " + diff.getType().name().toLowerCase(Locale.ROOT) + " " + diff.getName();
        return switch (diff.getDelta()) {
            case REMOVED ->
                diff.getOlder().ifRemoved() == Delta.MAJOR ? Stream.of("removed" + element) : Stream.empty();
            case ADDED -> diff.getNewer().ifAdded() == Delta.MAJOR ? Stream.of("added" + element) : Stream.empty();
            case MAJOR ->
                diff.getChildren().stream()
                        .filter(child -> !isInherited(child, diff.getNewer(), newPackage))
                        .flatMap(child -> breaksIn(child, diff.getType() == Type.PACKAGE ? "" : element, newPackage));
            default -> Stream.empty();
        };
    }

    /** bnd takes a method for removed when its class now inherits it from an interface, but old callers still link. */
    private static boolean isInherited(Diff member, Tree owner, Tree newPackage) {
        return member.getDelta() == Delta.REMOVED
                && member.getType() == Type.METHOD
                && Stream.of(owner.getChildren())
                        .filter(child -> child.getType() == Type.IMPLEMENTS)
                        .flatMap(parent -> Stream.ofNullable(newPackage.get(parent.getName())))
                        .flatMap(parent -> Stream.ofNullable(parent.get(member.getName())))
                        .anyMatch(method -> signature(method).equals(signature(member.getOlder())));
    }

    /** The return type and the modifiers, such as abstract and static. */
    private static List<String> signature(Tree method) {
        return Stream.of(method.getChildren())
                .filter(part -> part.getType() == Type.RETURN || part.getType() == Type.ACCESS)
                .map(Tree::getName)
                .filter(name -> !name.equals("final"))
                .toList();
    }
}
