package dev.hotloop.shell.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import org.junit.jupiter.api.Test;

class GroupsTest {
    private final Groups groups = new Groups();

    @Test
    void findingsThatDifferInEveryObjectBecomeOneGroupBesideThoseThatAreEqual() {
        for (int i = 0; i < 1000; i++) {
            groups.add("update", "message", List.of(i % 4 == 0 ? "same" : "own " + i), "ws" + i % 8, "o" + i);
        }

        assertThat(groups.take())
                .extracting(group -> tuple(group.objects, group.workspaces.size(), group.mixed))
                .containsExactly(tuple(750, 6, true), tuple(250, 2, false));
    }

    @Test
    void theGroupsAreFewAndCountEverythingHoweverTheFindingsDiffer() {
        for (int i = 0; i < 100_000; i++) {
            groups.add("update", "field " + i, List.of("value " + i), "ws", "o" + i);
        }

        List<Groups.Group> all = groups.take();

        assertThat(all).hasSize(51).allMatch(group -> group.examples.size() <= 3);
        assertThat(all.stream().mapToInt(group -> group.objects).sum()).isEqualTo(100_000);
    }
}
