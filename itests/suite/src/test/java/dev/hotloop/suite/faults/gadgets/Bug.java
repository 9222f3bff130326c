package dev.hotloop.suite.faults.gadgets;

/** What can be planted in {@link GadgetController}, to show that the soak's checker notices. */
public enum Bug {
    IGNORES_CHANGES,
    RUNS_TWICE,
    KEEPS_FINALIZER,
    REVIVES,
    LEAKS,
    ONE_WORKER
}
