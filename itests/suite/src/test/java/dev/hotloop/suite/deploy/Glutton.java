package dev.hotloop.suite.deploy;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import java.util.ArrayList;
import java.util.List;

/** A plannable successor of {@link Stamper} that fills the heap. */
public class Glutton implements Controller<Note> {
    @Override
    public Definition<Note> define() {
        return Definition.of("stamper", Note.class).export("notes").plannable();
    }

    @Override
    public Result reconcile(Request request, Note note, Client client) {
        List<byte[]> hoard = new ArrayList<>();
        while (true) {
            hoard.add(new byte[1 << 20]);
        }
    }
}
