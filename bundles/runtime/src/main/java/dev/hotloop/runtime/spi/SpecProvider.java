package dev.hotloop.runtime.spi;

/** Lets {@link ControllerSpec#of} read a definition, without a public method that authors would see. */
public abstract class SpecProvider<T> {
    protected abstract ControllerSpec<T> spec();
}
