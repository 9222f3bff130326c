package dev.hotloop.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedStateTest {
    record Name(String kind, String name) {}

    record Before(String uid) {}

    record After(String uid, List<String> tags) {}

    private final SharedState state = new SharedState();
    private final Table<Name, Before> table = state.table("rows", Name.class, Before.class);

    @Test
    void rowsAreKeptApartByTableWorkspaceAndKeyWhateverTheirText() {
        table.put("root:a", new Name("x y", "z\"\n"), new Before("1"));
        table.put("root:a", new Name("x", "y z\"\n"), new Before("2"));
        table.put("root:b", new Name("x", "y"), new Before("3"));

        assertThat(table.in("root:a"))
                .isEqualTo(
                        Map.of(new Name("x y", "z\"\n"), new Before("1"), new Name("x", "y z\"\n"), new Before("2")));
        assertThat(table.get("root:a", new Name("x", "y"))).isEmpty();
        assertThat(table.workspaces()).containsExactlyInAnyOrder("root:a", "root:b");
        assertThat(state.table("other", Name.class, Before.class).workspaces()).isEmpty();
    }

    @Test
    void anotherVersionReadsARowIntoItsOwnClass() {
        table.put("root:a", new Name("x", "y"), new Before("1"));

        assertThat(state.table("rows", Name.class, After.class).get("root:a", new Name("x", "y")))
                .contains(new After("1", List.of()));
    }

    @Test
    void concurrentUpdatesAreNotLostAndTheLastRemovalLeavesNothing() {
        Table<String, Integer> counts = state.table("counts", String.class, Integer.class);

        IntStream.range(0, 2000)
                .parallel()
                .forEach(i -> counts.update("root:a", "n", n -> Optional.of(n.orElse(0) + 1)));

        assertThat(counts.get("root:a", "n")).contains(2000);
        counts.update("root:a", "n", n -> Optional.empty());
        counts.remove("root:b", "absent");
        assertThat(state.isEmpty()).isTrue();
    }

    @Test
    void aLockHasOneHolderAndAnEarlierOneCannotReleaseIt() {
        Registration first = state.tryLock("calls", new Name("x", "y")).orElseThrow();
        assertThat(state.tryLock("calls", new Name("x", "y"))).isEmpty();
        first.close();
        assertThat(state.tryLock("calls", new Name("x", "y"))).isPresent();

        first.close();

        assertThat(state.tryLock("calls", new Name("x", "y"))).isEmpty();
    }
}
