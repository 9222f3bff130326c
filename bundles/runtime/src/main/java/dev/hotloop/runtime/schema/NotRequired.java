package dev.hotloop.runtime.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A field that is always written, even as an empty list or map, but that other writers may leave out. It then reads as
 * null, zero or empty, so the record's constructor should replace null.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
// bnd imports this package for an annotation on a field, but not for one on a record component.
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface NotRequired {}
