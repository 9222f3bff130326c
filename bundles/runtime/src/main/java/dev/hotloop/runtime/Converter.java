package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Converts between the records of two versions of a kind. The build finds each public class that implements this, and the
 * host makes it with its constructor without arguments. It is no component.
 *
 * <p>Convert what both versions can say, the status too. The host keeps what a round trip would lose, and gives the result
 * the metadata of the original. Both methods must be quick, thread-safe and depend on nothing but the object's content.
 *
 * @param <O> the record of the older version
 * @param <N> the record of the newer version
 */
@ConsumerType
public interface Converter<O, N> {
    N upgrade(O older);

    O downgrade(N newer);
}
