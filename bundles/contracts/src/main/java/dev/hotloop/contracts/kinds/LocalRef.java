package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.MaxLength;

/** Names an object in the same workspace, whose kind the field implies. */
public record LocalRef(@MaxLength(253) String name) implements LocalRefWithers {}
