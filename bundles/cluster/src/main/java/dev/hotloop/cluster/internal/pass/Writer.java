package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Resource;
import java.util.List;
import java.util.Optional;

/** Sends each write to the workspace that holds its kind. */
record Writer(Client home, Client host) {

    /** Stops at the first write that fails, and returns why. Being fenced is no failure of the Cluster, and is thrown. */
    Optional<ApiException> attempt(List<Write> writes) {
        try {
            writes.forEach(this::send);
            return Optional.empty();
        } catch (ApiException.Fenced e) {
            throw e;
        } catch (ApiException e) {
            return Optional.of(e);
        }
    }

    void send(Write write) {
        Client client = Kind.ofObject(write.object()).export().equals(Exports.HOST_PROCESSES) ? host : home;
        if (write instanceof Write.Create) {
            create(client, write.object());
        } else if (write instanceof Write.Delete) {
            client.delete(write.object());
        } else {
            try {
                change(client, write);
            } catch (ApiException.NotFound gone) {
                // Its removal is an event, and the pass that follows decides anew.
            }
        }
    }

    private static void create(Client client, Resource object) {
        try {
            client.create(object);
        } catch (ApiException.Exists e) {
            // Two Clusters can race for a store. The next pass reads whose it is.
            if (!(object instanceof Postgres)) {
                throw e;
            }
        }
    }

    private static void change(Client client, Write write) {
        if (write instanceof Write.Edit<?> edit) {
            edit(client, edit);
        } else if (write instanceof Write.EditStatus<?> edit) {
            editStatus(client, edit);
        }
    }

    private static <T extends Resource> void edit(Client client, Write.Edit<T> edit) {
        client.edit(edit.object(), edit.change());
    }

    private static <T extends Resource> void editStatus(Client client, Write.EditStatus<T> edit) {
        client.editStatus(edit.object(), edit.change());
    }
}
