package dev.hotloop.runtime;

/** Undoes what returned it. Closing twice does nothing. */
@FunctionalInterface
public interface Registration extends AutoCloseable {
    @Override
    void close();
}
