package dev.hotloop.runtime.schema;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The field is optional, and left out when it is {@code ""}, {@code 0} or {@code false}, like Go's omitempty. An absent
 * string reads as null.
 *
 * <p>With a {@link Default}, the server would put that in its place. So then only {@code ""}, and a zero that
 * {@link Range} excludes, are left out.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD})
@JacksonAnnotationsInside
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public @interface OmitEmpty {}
