package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A controller. Publish it as a service and the runtime runs it:
 *
 * <pre>{@code
 * @Component
 * public class Greeter implements Controller<Greeting> {
 *     public Definition<Greeting> define() {
 *         return Definition.of("greeter", Greeting.class);
 *     }
 *
 *     public Result reconcile(Request request, Greeting greeting, Client client) {
 *         client.applyStatus(greeting, new Greeting.Status("Hello, " + greeting.spec().who()));
 *         return Result.done();
 *     }
 * }
 * }</pre>
 *
 * <p>During a deploy the old and the new version are both active, and the new one is given every object again. So keep
 * what matters in API objects, and take exclusive things on first use; see {@link Definition#onHandOver}.
 */
@ConsumerType
public interface Controller<T> extends Reconciler<T> {
    /** What the controller is called and what it watches. Asked once, at registration. */
    Definition<T> define();

    static <T> Controller<T> of(Definition<T> definition, Reconciler<T> reconciler) {
        return new Controller<>() {
            @Override
            public Definition<T> define() {
                return definition;
            }

            @Override
            public Result reconcile(Request request, T object, Client client) throws Exception {
                return reconciler.reconcile(request, object, client);
            }
        };
    }
}
