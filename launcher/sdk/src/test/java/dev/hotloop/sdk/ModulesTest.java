package dev.hotloop.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModulesTest {
    @ParameterizedTest
    @CsvSource({"bundles, launcher", "bundles, itests", "launcher, itests"})
    void modulesDependOneWay(String lower, String higher) throws Exception {
        Map<String, List<String>> above = dependenciesUnder(Path.of("../..", higher));

        assertThat(dependenciesUnder(Path.of("../..", lower)))
                .hasSizeGreaterThan(1)
                .allSatisfy((module, needs) -> assertThat(needs).as(module).noneMatch(above::containsKey));
    }

    /** By artifact id, the folder's module and those inside it, each with the modules of ours that its POM names. */
    private static Map<String, List<String>> dependenciesUnder(Path folder) throws Exception {
        Map<String, List<String>> modules = new HashMap<>();
        modules.put(
                select(folder, "/project/artifactId").get(0),
                select(folder, "/project//*[groupId='dev.hotloop']/artifactId"));
        for (String inner : select(folder, "/project/modules/module")) {
            modules.putAll(dependenciesUnder(folder.resolve(inner)));
        }
        return modules;
    }

    private static List<String> select(Path folder, String path) throws Exception {
        var pom = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("pom.xml").toFile());
        List<String> texts = new ArrayList<>();
        XPathFactory.newInstance()
                .newXPath()
                .evaluateExpression(path, pom, XPathNodes.class)
                .forEach(node -> texts.add(node.getTextContent()));
        return texts;
    }
}
