package dev.hotloop.suite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Meta;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WorkspaceTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("clusters");

    static Workspace one;
    static Workspace other;

    @BeforeAll
    static void workspaces(Workspace first, Workspace second) {
        one = first;
        other = second;
    }

    static Node node(String name) {
        return Node.of(Meta.named(name), new Node.Spec(new LocalRef("lab")));
    }

    @Test
    void workspacesAreApart() {
        one.create(node("twin").withMetadata(Meta.named("twin").withFinalizer("example.com/hold")));

        assertThat(other.get(Node.class, "twin")).isEmpty();
        assertThat(one.cluster()).isNotEqualTo(other.cluster());
        assertThatThrownBy(() -> one.create(node("twin"))).isInstanceOf(ApiException.Exists.class);
    }

    @Test
    void everyWayOfWritingReachesTheServer() {
        Node node = one.apply(node("written"));
        one.edit(node, live -> live.withMetadata(live.metadata().withLabel("tier", "gold")));
        one.patch(node, "{\"spec\": {\"clusterRef\": {\"name\": \"yard\"}}}");
        one.applyStatus(node, Node.Status.EMPTY.withPhase("Running"));
        one.editStatus(node, live -> live.withStatus(live.status().withNodeExpiry(7L)));

        assertThat(one.list(Node.class, Map.of("tier", "gold"))).singleElement().satisfies(stored -> {
            assertThat(stored.spec().clusterRef().name()).isEqualTo("yard");
            assertThat(stored.status())
                    .isEqualTo(Node.Status.EMPTY.withPhase("Running").withNodeExpiry(7L));
        });
        assertThat(one.delete(node)).isTrue();
        one.awaitGone(node);
        assertThat(one.delete(node)).isFalse();
    }

    @Test
    void aFailedWaitShowsTheObject() {
        Node node = one.create(node("stuck"));

        assertThatThrownBy(() -> one.within(Duration.ZERO)
                        .await(node, live -> assertThat(live.status()).isNotNull()))
                .hasMessageContainingAll("Node stuck in " + one.path(), "not to be null", "name: \"lab\"")
                .hasMessageNotContaining("managedFields");
    }
}
