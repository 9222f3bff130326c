package dev.hotloop.guestcontrolplane.internal;

import dev.hotloop.contracts.guest.EventPublisher;
import dev.hotloop.contracts.guest.Events;
import dev.hotloop.contracts.guest.Grants;
import dev.hotloop.contracts.guest.Guests;
import dev.hotloop.contracts.guest.Hub;
import dev.hotloop.contracts.guest.InputListener;
import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.contracts.guest.Source;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.guestcontrolplane.internal.feed.Feeds;
import dev.hotloop.guestcontrolplane.internal.feed.InputReader;
import dev.hotloop.guestcontrolplane.internal.feed.WorkspaceCopies;
import dev.hotloop.guestcontrolplane.internal.hub.Hubs;
import dev.hotloop.guestcontrolplane.internal.hub.Placement;
import dev.hotloop.guestcontrolplane.internal.hub.PlaneHub;
import dev.hotloop.guestcontrolplane.internal.hub.Publishers;
import dev.hotloop.guestcontrolplane.internal.store.Limits;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Queue;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Target;
import dev.hotloop.runtime.Workspaces;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The controller. Two versions of it can run side by side: each holds the feeds and directories of just the workspaces
 * that it serves, and what the next version must know is in the shared state or on disk.
 */
@Component(configurationPid = PlaneConfig.PID)
@Designate(ocd = PlaneConfig.class)
public final class PlaneController {
    private static final Logger LOG = LoggerFactory.getLogger(PlaneController.class);
    private static final String NAME = "guestcontrolplane";

    private final Manager manager;
    private final Feeds feeds;
    private final WorkspaceCopies copies = new WorkspaceCopies();
    private final Hubs hubs;
    private final Publishers publishers = new Publishers();
    private volatile PlaneConfig settings;
    private volatile Queue wakeUps = new Queue();
    private Workspaces scope = Workspaces.NONE;
    private Registration registration = () -> {};

    @Activate
    public PlaneController(@Reference Manager manager, BundleContext context, PlaneConfig settings) {
        this.manager = manager;
        this.settings = settings;
        Predicate<String> serves = workspace -> manager.serves(NAME, workspace);
        Path home = Path.of(Objects.requireNonNullElse(context.getProperty("hotloop.home"), ""));
        feeds = new Feeds(manager.state(), serves, manager::dispatcher, deadlineOf(settings));
        Placement placement = new Placement(
                home.toAbsolutePath().resolve("data").resolve(NAME),
                () -> this.settings.sharedVolume(),
                manager::ranOnOtherHosts);
        hubs = new Hubs(manager.state(), serves, placement, this::limits, this::queue);
    }

    /** Runs once the listeners and publishers are bound, so that no call finds them missing. */
    @Activate
    synchronized void activate(PlaneConfig first) {
        serve(new Workspaces(List.of(first.workspaces())));
    }

    @Modified
    synchronized void modified(PlaneConfig changed) {
        settings = changed;
        feeds.setDeadline(deadlineOf(changed));
        Workspaces wanted;
        try {
            wanted = new Workspaces(List.of(changed.workspaces()));
        } catch (IllegalArgumentException e) {
            LOG.warn("The setting workspaces of {} stays {}: {}", PlaneConfig.PID, scope, e.getMessage());
            return;
        }
        if (!wanted.equals(scope)) {
            serve(wanted);
        }
    }

    @Deactivate
    synchronized void deactivate() {
        registration.close();
        feeds.close();
        hubs.handOver(Workspaces.ALL);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addListener(InputListener listener, Map<String, Object> properties) {
        if (!manager.planning()) {
            feeds.add(serviceId(properties), listener);
        }
    }

    void removeListener(Map<String, Object> properties) {
        feeds.remove(serviceId(properties));
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addPublisher(EventPublisher publisher, Map<String, Object> properties) {
        int ranking = properties.get(Constants.SERVICE_RANKING) instanceof Integer given ? given : 0;
        publishers.put(serviceId(properties), ranking, publisher);
    }

    void updatedPublisher(EventPublisher publisher, Map<String, Object> properties) {
        addPublisher(publisher, properties);
    }

    void removePublisher(Map<String, Object> properties) {
        publishers.remove(serviceId(properties));
    }

    private void serve(Workspaces where) {
        registration.close();
        scope = where;
        registration = manager.register(Controller.of(define(where), this::reconcile));
    }

    private Definition<GuestControlPlane> define(Workspaces where) {
        Queue again = new Queue();
        wakeUps = again;
        Definition<GuestControlPlane> definition = Definition.of(NAME, GuestControlPlane.class)
                .inWorkspaces(where)
                .fieldManager(FieldManagers.GUEST_CONTROL_PLANE)
                .gone((request, last, client) -> gone(request, InputReader.uidOf(last)))
                .events(again)
                .plannable()
                .onTakeOver(feeds::takeOver)
                .onHandOver(workspaces -> handOver(workspaces, again))
                .offers(Source.class, (target, client) -> feeds.source(checked(target), client))
                .offers(Guests.class, (target, client) -> new GuestWrites(editor(client)))
                .offers(Grants.class, (target, client) -> new GrantWrites(editor(client)))
                .offers(Hub.class, this::hub)
                .offers(Events.class, this::hub);
        for (Kind<?> kind : InputReader.KINDS) {
            definition = definition.watches(kind.untyped(), copies.mapper(kind));
        }
        return definition;
    }

    private Result reconcile(Request request, GuestControlPlane plane, Client client) {
        if (request.planning()) {
            // The feeds and the queues on disk are the live version's. What is left to try is that the inputs can be
            // read.
            copies.read(request, plane, client);
            copies.forget(request, InputReader.uidOf(plane));
            return Result.done();
        }
        if (plane.metadata().deleting()) {
            endFeed(request, InputReader.uidOf(plane));
            return Result.done();
        }
        feeds.publish(planeOf(request), copies.read(request, plane, client));
        return hubs.review(planeOf(request), plane, editor(client))
                .map(Result::waiting)
                .orElse(Result.done());
    }

    private void queue(Target plane) {
        wakeUps.add(Request.at(plane.workspace(), plane.name()));
    }

    private void gone(Request plane, String uid) {
        hubs.forget(planeOf(plane), uid);
        endFeed(plane, uid);
    }

    private void endFeed(Request plane, String uid) {
        copies.forget(plane, uid);
        feeds.forget(planeOf(plane), uid);
    }

    /** The planes are queued, so that their feeds fill again even if it is this very version that gets them back. */
    private void handOver(Predicate<String> workspaces, Queue again) {
        hubs.handOver(workspaces);
        copies.handOver(workspaces);
        feeds.handOver(workspaces).forEach(plane -> again.add(Request.at(plane.workspace(), plane.name())));
    }

    private PlaneHub hub(Target target, Client client) {
        return new PlaneHub(hubs.call(checked(target), editor(client)), publishers);
    }

    private Limits limits() {
        PlaneConfig now = settings;
        return new Limits(now.queueEvents(), now.historyEvents(), now.recordBytes());
    }

    /** This bundle never applies, so its edits keep the field manager's own name. */
    private static Client editor(Client client) {
        return client.editor(FieldManagers.GUEST_CONTROL_PLANE);
    }

    private static Duration deadlineOf(PlaneConfig settings) {
        return Duration.ofSeconds(Math.max(1, settings.callSeconds()));
    }

    private static Target checked(Target target) {
        if (!target.kind().equalsIgnoreCase(Planes.KIND)) {
            throw new IllegalArgumentException("A " + target.kind()
                    + " has no feed and no hub. Open the handle for Planes.at(workspace, name of the plane).");
        }
        return Planes.at(target.workspace(), target.name());
    }

    private static Target planeOf(Request request) {
        return Planes.at(request.workspace(), request.name());
    }

    private static long serviceId(Map<String, Object> properties) {
        return (Long) Objects.requireNonNull(properties.get(Constants.SERVICE_ID));
    }
}
