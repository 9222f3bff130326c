package dev.hotloop.contracts.kinds;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads and changes the lists of conditions of the socialweb kinds. The lists that are given stay as they are. */
public final class Conditions {
    private Conditions() {}

    public static Optional<Condition> find(List<Condition> conditions, String type) {
        return conditions.stream().filter(each -> each.type().equals(type)).findFirst();
    }

    public static boolean isTrue(List<Condition> conditions, String type) {
        return find(conditions, type).filter(Condition::isTrue).isPresent();
    }

    /**
     * Puts the condition in the place of the one of its type, or at the end. Its transition time becomes {@code now}
     * only if its status changed, so setting the same again gives an equal list and causes no write.
     */
    public static List<Condition> set(List<Condition> conditions, Condition condition, Instant now) {
        Optional<Condition> old = find(conditions, condition.type());
        Instant since = condition
                .standard()
                .after(old.map(Condition::standard).orElse(null), now)
                .lastTransitionTime();
        List<Condition> all = new ArrayList<>(remove(conditions, condition.type()));
        all.add(old.map(conditions::indexOf).orElse(all.size()), condition.withLastTransitionTime(since));
        return List.copyOf(all);
    }

    public static List<Condition> remove(List<Condition> conditions, String type) {
        return conditions.stream().filter(each -> !each.type().equals(type)).toList();
    }
}
