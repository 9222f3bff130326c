package dev.hotloop.compose.internal.children;

import static dev.hotloop.compose.internal.children.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.FieldOwner;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ForeignEditsTest {
    private static final String MANAGER = "socialweb.computer/marketbidder";

    @Test
    void foreignKeysGoOrAreResetAndDefaultsStay() {
        var reverted = edits("kubectl", "", "{'.':{},'f:z':{},'f:a':{},'f:n':{}}")
                .revert(json("{'a':'theirs','z':1,'n':2.0,'default':1}"), json("{'a':'ours','n':2}"));

        assertThat(reverted.spec()).isEqualTo(json("{'a':'ours','n':2.0,'default':1}"));
        assertThat(reverted.fields()).containsExactly("spec.a", "spec.z");
    }

    @Test
    void aForeignKeyInsideADesiredMapGoesToo() {
        var reverted = edits("kubectl", "", "{'f:network':{'f:extra':{},'f:hosts':{'k:name=h':{}}}}")
                .revert(
                        json("{'network':{'plc':'p','default':1,'extra':1,'hosts':[{'name':'g'},{'name':'h'}]}}"),
                        json("{'network':{'plc':'p','hosts':[{'name':'g'}]}}"));

        assertThat(reverted.spec()).isEqualTo(json("{'network':{'plc':'p','default':1,'hosts':[{'name':'g'}]}}"));
        assertThat(reverted.fields()).containsExactly("spec.network.extra", "spec.network.hosts");
    }

    @Test
    void sideManagersStatusWritersAndExemptKeysAreLeftAlone() {
        for (ForeignEdits edits : List.of(
                edits(MANAGER, "", "{'f:a':{}}"),
                edits(MANAGER + "/restart", "", "{'f:a':{}}"),
                edits("kubectl", "status", "{'f:a':{}}"),
                edits("kubectl", "", "{'f:exempt':{}}"))) {
            assertThat(edits.revert(json("{'a':1,'exempt':1}"), json("{}")).fields())
                    .isEmpty();
        }
    }

    @Test
    void aManagerWhoseNameOnlyStartsTheSameIsForeign() {
        assertThat(edits(MANAGER + "2", "", "{'f:a':{}}")
                        .revert(json("{'a':1}"), json("{}"))
                        .fields())
                .containsExactly("spec.a");
    }

    private static ForeignEdits edits(String manager, String subresource, String spec) {
        FieldOwner owner = new FieldOwner(manager, "Update", subresource, json("{'f:spec':" + spec + "}"));
        return ForeignEdits.of(List.of(owner), MANAGER, Set.of("exempt"));
    }
}
