package dev.hotloop.contracts.guest;

import dev.hotloop.contracts.kinds.ComputeVM;
import java.util.Objects;
import java.util.regex.Pattern;

/** One ComputeVM, and never a later one of the same name. Both parts are trimmed. */
public record VmId(String name, String uid) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");

    public VmId {
        name = name.trim();
        uid = uid.trim();
        if (!isName(name)) {
            throw new IllegalArgumentException("'" + name + "' cannot name a ComputeVM. Use up to 253 lower-case"
                    + " letters, digits, '.' and '-', with a letter or digit at each end.");
        }
        if (uid.isEmpty()) {
            throw new IllegalArgumentException("ComputeVM " + name + " has no UID. Pass the object as it was read.");
        }
    }

    /** Whether a ComputeVM can have that name. */
    public static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    public static VmId of(ComputeVM vm) {
        return new VmId(vm.name(), Objects.requireNonNullElse(vm.metadata().uid(), ""));
    }
}
