package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Definitions;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.http.Upstream;
import java.util.List;

/** Runs the four controllers, and says which changes wake which. */
public final class Controllers implements AutoCloseable {
    private final List<Loop> loops;

    /** Returns once the workspace {@code root} exists. */
    public Controllers(String url, Upstream upstream, Storage storage, Definitions definitions, Catalog catalog) {
        Writer writer = new Writer(storage, catalog);
        ClusterContents contents = new ClusterContents(storage, catalog);
        var workspaces = new Workspaces(url, catalog, writer, contents, new RealNamespaces(upstream));
        var exports = new Exports(catalog, writer, definitions);
        var bindings = new Bindings(catalog, writer, contents, exports, new ClaimLabels(contents));
        var slices = new Slices(url, catalog, writer);
        workspaces.open(Catalog.ROOT, Catalog.ROOT);

        Loop workspaceLoop = new Loop("workspaces", catalog.mirror(Builtin.WORKSPACES), workspaces::reconcile);
        Loop exportLoop = new Loop("exports", catalog.mirror(Builtin.EXPORTS), exports::reconcile);
        Loop bindingLoop = new Loop("bindings", catalog.mirror(Builtin.BINDINGS), bindings::reconcile);
        Loop sliceLoop = new Loop("slices", catalog.mirror(Builtin.SLICES), slices::reconcile);
        loops = List.of(workspaceLoop, exportLoop, bindingLoop, sliceLoop);

        catalog.mirror(Builtin.SCHEMAS)
                .listen(schema -> exportLoop.wake(export -> Meta.cluster(export).equals(Meta.cluster(schema))));
        catalog.mirror(Builtin.SLICES).listen(slice -> exportLoop.wake(Key.of(slice)));
        catalog.mirror(Builtin.EXPORTS).listen(export -> {
            String name = Meta.name(export);
            bindingLoop.wake(binding -> new Binding(binding).exportName().equals(name));
            sliceLoop.wake(slice -> Slices.exportName(slice).equals(name));
            if (catalog.export(Key.of(export)).isEmpty()) {
                // Definitions that followed its schemas now follow another export's.
                exportLoop.wake(other -> true);
            }
        });
        catalog.mirror(Builtin.BINDINGS).listen(binding -> {
            String name = new Binding(binding).exportName();
            sliceLoop.wake(slice -> Slices.exportName(slice).equals(name));
        });
    }

    @Override
    public void close() {
        loops.forEach(Loop::close);
    }
}
