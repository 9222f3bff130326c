package dev.hotloop.runtime.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What the server stores when the field is absent. It makes the field optional. Null asks for the default; zero, false
 * and an empty list or map are written as they are.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
// bnd imports this package for an annotation on a field, but not for one on a record component.
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface Default {
    /** The text itself for a string or enum; JSON for anything else. */
    String value();
}
