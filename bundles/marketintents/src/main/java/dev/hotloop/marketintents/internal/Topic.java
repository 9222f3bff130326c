package dev.hotloop.marketintents.internal;

/** One kind in one workspace: the unit that a version of this bundle either serves or does not. */
record Topic(MarketKind kind, String workspace) {
    @Override
    public String toString() {
        return kind + " in " + workspace;
    }
}
