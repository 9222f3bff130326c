package dev.hotloop.runtime.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A condition that the server checks on every write. On a component, {@code self} is the field's whole value, and the rule
 * holds only if the field is set. On a record, {@code self} is the object, so the rule can relate its fields. A rule that
 * names {@code oldSelf} is checked only where there is an earlier value.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.TYPE})
@Repeatable(Rule.List.class)
public @interface Rule {
    /** In Kubernetes' CEL, such as {@code self.min <= self.max}. The build fails if it does not compile. */
    String value();

    /** One line for the user whose write is refused. Without it, the server shows the rule. */
    String message() default "";

    /** Holds repeated annotations. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.RECORD_COMPONENT, ElementType.TYPE})
    @interface List {
        Rule[] value();
    }
}
