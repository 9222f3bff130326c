package dev.hotloop.cluster.internal.pass;

import dev.hotloop.runtime.Result;
import java.util.List;
import java.util.function.Function;

/**
 * What one pass does, in this order: the status, the writes, the node writes. The status goes first so that no clock or
 * count is lost when a pass is cut short.
 *
 * @param nodeWrites their failure does not fail the pass
 * @param ending what follows, given what went wrong in the writes
 */
record Plan(StatusDraft report, List<Write> writes, List<Write> nodeWrites, Function<Errors, Ending> ending) {

    /** The message of the first write of each list that failed, or empty. */
    record Errors(String write, String nodeWrite) {}

    /**
     * @param report written if it differs from the plan's
     * @param failure if not empty, the pass fails with it
     * @param warnings for the log
     */
    record Ending(StatusDraft report, Result result, String failure, List<String> warnings) {
        static Ending of(StatusDraft report, Result result) {
            return new Ending(report, result, "", List.of());
        }
    }

    /** A plan whose failing write fails the pass. */
    static Plan of(StatusDraft report, List<Write> writes, Result result) {
        return new Plan(report, writes, List.of(), errors -> new Ending(report, result, errors.write(), List.of()));
    }
}
