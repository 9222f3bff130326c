package dev.hotloop.runtime.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.osgi.annotation.bundle.Attribute;
import org.osgi.annotation.bundle.Capability;

/**
 * Lets this jar's clients use what another jar provides: the kinds that an export serves or, with {@link #resource}, one of
 * its claims. It stands on any class or package, and counts for the whole jar. A jar needs none for its own exports and
 * claims, or for the kinds of an export that one of its controllers watches.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.PACKAGE})
@Repeatable(Uses.List.class)
@Capability(namespace = Uses.NAMESPACE)
public @interface Uses {
    /** The build writes each annotation into the jar's manifest, as an OSGi capability in this namespace. */
    String NAMESPACE = "hotloop.uses";

    /** Left out for a resource that is asked of a workspace directly. */
    @Attribute
    String[] export() default "";

    /**
     * In place of an export: the WorkspaceTypes whose new workspaces the jar's initializer prepares. With
     * {@link #resource}, it may use that inside them.
     */
    @Attribute
    String[] initializing() default {};

    /** Like {@link #initializing}, for a terminator. */
    @Attribute
    String[] terminating() default {};

    /** Of the resource. Empty for the core group. */
    @Attribute
    String group() default "";

    /** The plural of a claimed resource, such as {@code configmaps}. */
    @Attribute
    String resource() default "";

    /** What the jar does with the resource. */
    @Attribute
    String[] verbs() default "*";

    /** Holds repeated annotations. */
    @Documented
    @Retention(RetentionPolicy.CLASS)
    @Target({ElementType.TYPE, ElementType.PACKAGE})
    @interface List {
        Uses[] value();
    }
}
