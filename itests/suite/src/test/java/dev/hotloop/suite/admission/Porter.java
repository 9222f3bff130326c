package dev.hotloop.suite.admission;

import dev.hotloop.runtime.AdmissionRequest;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Defaulter;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.DeniedException;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.Validator;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** The component in a {@link PorterJar}. It stamps parcels, and takes a heavy one only where there is a permit. */
@Component
public class Porter implements Defaulter<Parcel>, Validator<Parcel>, Controller<Parcel> {
    static final int HEAVY = 100;

    /** Makes the validator read a kind that the jar does not declare. */
    static final int NOSY = -1;

    /** On a thread that outlives the version, this would keep its class loader. */
    private static final ThreadLocal<Porter> CURRENT = new ThreadLocal<>();

    private final String label;
    private volatile boolean deactivated;

    public Porter(Map<String, Object> properties) {
        label = (String) properties.get("label");
        if (label.equals("stillborn")) {
            throw new IllegalStateException("no trolley");
        }
    }

    public void deactivate() {
        deactivated = true;
    }

    @Override
    public Parcel applyDefaults(AdmissionRequest<Parcel> request, Parcel parcel, Client client) {
        return new Parcel(parcel.metadata(), new Parcel.Spec(parcel.spec().weight(), label), parcel.status());
    }

    @Override
    public void validate(AdmissionRequest<Parcel> request, Parcel parcel, Client client) {
        CURRENT.set(this);
        int weight = parcel.spec().weight();
        if (weight == NOSY) {
            client.list(core("Secret", "secrets"));
        }
        boolean permitted = weight < HEAVY
                || client.get(core("ConfigMap", "configmaps"), "default", "permit")
                        .isPresent();
        if (deactivated || label.equals("clumsy")) {
            throw new IllegalStateException("dropped");
        }
        if (!permitted) {
            throw new DeniedException(label + " finds no permit in " + request.workspace());
        }
    }

    @Override
    public Definition<Parcel> define() {
        return Definition.of("porter", Parcel.class)
                .finalizer("test.hotloop.dev/porter", (request, parcel, client) -> Result.done());
    }

    @Override
    public Result reconcile(Request request, Parcel parcel, Client client) {
        client.applyStatus(parcel, new Parcel.Status(parcel.spec().weight()));
        return Result.done();
    }

    private static Kind<Untyped> core(String name, String plural) {
        return new Kind<>("", "v1", name, plural, true, "", Untyped.class);
    }
}
