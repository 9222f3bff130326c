package dev.hotloop.suite.rights.borrower;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Uses;

/** The kind of a jar that has no claim, and shares a part of one of the export {@code gizmos}. */
@ApiKind(group = "rights.test.hotloop.dev", plural = "loans", export = "loans")
@Uses(
        export = "gizmos",
        resource = "configmaps",
        verbs = {"list", "create"})
@Uses(export = "marketidentities")
public record Loan(Meta metadata, Spec spec) implements Resource {
    public record Spec(int amount) {}
}
