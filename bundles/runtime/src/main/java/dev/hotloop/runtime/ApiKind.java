package dev.hotloop.runtime;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a record as a kind of API object. The record has a {@link Meta} named {@code metadata} and usually a
 * {@code spec} and a {@code status}; {@code apiVersion} and {@code kind} are added on the wire.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface ApiKind {
    String group();

    String version() default "v1alpha1";

    /**
     * Marks the version in which the server stores objects. Of several records with the same group and plural, exactly one
     * has it, and its short names and categories count. See {@link Converter}.
     */
    boolean storage() default false;

    /** Whether clients can use this version. Objects that are stored in it stay readable in the others. */
    boolean served() default true;

    /** A warning for the clients that use this version, such as {@code use example.com/v1}. */
    String deprecated() default "";

    /** The kind's name. Empty means the simple name of the class. */
    String kind() default "";

    /** The name in URLs, such as {@code widgets}. */
    String plural();

    /** The APIExport that serves the kind. */
    String export();

    boolean namespaced() default false;

    /** Other names for {@code kubectl get}, such as {@code wg}. */
    String[] shortNames() default {};

    /** Groups of kinds that {@code kubectl get} lists together, such as {@code all}. */
    String[] categories() default {};

    /**
     * Marks the whole export as the provider's own, such as one for its plans or regions. {@code hotloop bind} then binds
     * it only in the provider workspace, or where {@code --export} names it.
     */
    boolean providerOnly() default false;
}
