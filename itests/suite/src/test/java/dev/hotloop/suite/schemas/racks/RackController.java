package dev.hotloop.suite.schemas.racks;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import org.osgi.service.component.annotations.Component;

@Component
public class RackController implements Controller<Rack> {
    @Override
    public Definition<Rack> define() {
        return Definition.of("racks", Kind.of(Rack.class).in("racks"));
    }

    @Override
    public Result reconcile(Request request, Rack rack, Client client) {
        client.applyStatus(rack, new Rack.Status(rack.spec().slots() / 2));
        return Result.done();
    }
}
