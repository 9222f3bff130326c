package dev.hotloop.runtime.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The bounds of a number, or of each number in a list or map. Both are inclusive. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
// bnd imports this package for an annotation on a field, but not for one on a record component.
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface Range {
    long min() default Long.MIN_VALUE;

    long max() default Long.MAX_VALUE;
}
