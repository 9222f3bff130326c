package dev.hotloop.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewProjectTest {
    private static final Sdk SDK = new Sdk(Path.of("/R&D tools"), Path.of("/R&D tools/repository"), "0.1.0-abcd");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "dns-record, acme.org,   DnsRecord, dnsrecords, org/acme/dnsrecord",
        "policy,     my-co.io,   Policy,    policies,   io/myco/policy",
        "class,      1up.int,    Class,     classes,    _int/_1up/_class"
    })
    void theNameGivesTheKindItsPluralAndALegalPackage(
            String name, String group, String kind, String plural, String javaPackage) {
        NewProject project = new NewProject(name, group);

        assertThat(project.plural()).isEqualTo(plural);
        assertThat(project.controller()).isEqualTo(Path.of("src/main/java", javaPackage, kind + "Controller.java"));
    }

    @ParameterizedTest
    @CsvSource({
        "My Widget, example.com, lower-case letters",
        "../up,     example.com, lower-case letters",
        "request,   example.com, my-request",
        "widget,    example,     lower-case domain"
    })
    void aNameThatCannotWorkIsRefusedWithARemedy(String name, String group, String remedy) {
        assertThatThrownBy(() -> new NewProject(name, group)).hasMessageContaining(remedy);
    }

    @Test
    void thePomFindsHotloopWhateverItsFolderIsCalled() {
        new NewProject("widget", "example.com").writeTo(folder, SDK);

        assertThat(folder.resolve("pom.xml"))
                .content()
                .contains(">/R&amp;D tools<", "file:///R&amp;D%20tools/repository", "0.1.0-abcd");
    }

    @Test
    void aFolderWithFilesIsLeftAlone() throws IOException {
        Path mine = Files.writeString(folder.resolve("pom.xml"), "mine");

        assertThatThrownBy(() -> new NewProject("widget", "example.com").writeTo(folder, SDK))
                .hasMessageContaining("exists already");
        assertThat(mine).hasContent("mine");
    }
}
