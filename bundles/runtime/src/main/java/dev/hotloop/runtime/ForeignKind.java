package dev.hotloop.runtime;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a record as a kind that someone else defines and serves; {@code hotloop generate} writes such records. Unlike
 * {@link ApiKind} it adds no schema or export to the jar. A controller reaches it as it does a built-in kind, by a
 * {@link dev.hotloop.runtime.schema.Claim}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface ForeignKind {
    String group();

    String version();

    /** The kind's name, such as {@code Certificate}. */
    String kind();

    /** The name in URLs, such as {@code certificates}. */
    String plural();

    boolean namespaced();
}
