package dev.hotloop.runtime.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes the kind's export ask each workspace that binds it for access to a built-in resource, or to one that
 * another export serves, whose identity hash {@code hotloop install} finds. A controller needs that to read or write one. It counts for the jar of the kind, and for a jar that reconciles the kind; any other shares
 * it with {@link Uses}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(Claim.List.class)
public @interface Claim {
    /** Empty for the core group. */
    String group() default "";

    /** The plural, such as {@code configmaps}. */
    String resource();

    String[] verbs() default "*";

    /** Holds repeated annotations. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface List {
        Claim[] value();
    }
}
