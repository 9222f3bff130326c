package dev.hotloop.install;

import dev.hotloop.manifests.Declaration;
import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Export.Claimed;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out an export's claims from what the installed jars need. The {@link Ledger} gets one entry for each verb. */
final class Claims {
    private Claims() {}

    /**
     * Returns the claims that the export is to have, and notes in it who needs them.
     *
     * @param wanted the given jars' part of the export
     * @param withHash adds the identity hash to a claim that needs one
     */
    static List<Claimed> update(ObjectNode live, Export wanted, Ledger ledger, UnaryOperator<Claimed> withHash) {
        Export present = Exports.withPatch(Export.of(live));
        Export offered = present.and(wanted);
        return ledger
                .update(
                        live,
                        entries(present.claims().stream()),
                        jar -> entries(needs(jar, wanted.name(), offered).map(withHash)),
                        (one, other) -> Claimed.of(one).covers(Claimed.of(other)))
                .stream()
                .map(Claimed::of)
                .toList();
    }

    /** A line for each claim that the export loses, in whole or in part. */
    static List<String> removed(Export before, Export after) {
        List<String> lines = new ArrayList<>();
        for (Claimed claim : before.claims()) {
            if (!after.covers(claim)) {
                String rest = after.claimOn(claim.id())
                        .map(kept -> ", except for the verbs " + kept.verbs())
                        .orElse("");
                lines.add("the claim on " + claim.id() + " from APIExport " + before.name() + rest);
            }
        }
        return lines;
    }

    /** A jar's {@code @Uses} keeps a claim that the export has, and neither adds nor widens one. */
    private static Stream<Claimed> needs(Declaration jar, String export, Export offered) {
        Stream<Claimed> shared = claimsIn(jar.uses(), export)
                .flatMap(use -> offered.claimOn(use.id()).stream()
                        .map(claim -> withVerbs(claim, common(claim.verbs(), use.verbs()))));
        return Stream.concat(claimsIn(jar.exports(), export), shared);
    }

    private static Stream<Claimed> claimsIn(List<Export> exports, String name) {
        return exports.stream()
                .filter(export -> export.name().equals(name))
                .flatMap(export -> Exports.withPatch(export).claims().stream());
    }

    private static List<String> common(List<String> one, List<String> other) {
        return one.contains("*")
                ? other
                : one.stream()
                        .filter(verb -> other.contains("*") || other.contains(verb))
                        .toList();
    }

    private static List<JsonNode> entries(Stream<Claimed> claims) {
        return claims.flatMap(claim -> claim.verbs().stream().map(verb -> withVerbs(claim, List.of(verb))))
                .<JsonNode>map(Claimed::json)
                .toList();
    }

    private static Claimed withVerbs(Claimed claim, List<String> verbs) {
        return new Claimed(claim.group(), claim.plural(), claim.identityHash(), verbs);
    }
}
