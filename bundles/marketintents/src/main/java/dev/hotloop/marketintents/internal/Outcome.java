package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Result;
import java.util.Objects;
import java.util.concurrent.Callable;

/** How a call into a subscriber ended. */
sealed interface Outcome {
    record Answered(Result result) implements Outcome {}

    record Failed(Throwable cause) implements Outcome {}

    /** Catches errors too: whatever a subscriber throws, it must be called again. */
    static Outcome of(Callable<Result> call) {
        try {
            return new Answered(Objects.requireNonNull(call.call(), "The observer returned null. Return a Result."));
        } catch (Throwable e) {
            return new Failed(e);
        }
    }
}
