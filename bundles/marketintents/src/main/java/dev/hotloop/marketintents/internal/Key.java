package dev.hotloop.marketintents.internal;

/** A name within a topic. An object and its successors share a key, which keeps their deliveries in order. */
record Key(Topic topic, String name) {
    String workspace() {
        return topic.workspace();
    }

    @Override
    public String toString() {
        return topic.kind() + " " + name + " in " + topic.workspace();
    }
}
