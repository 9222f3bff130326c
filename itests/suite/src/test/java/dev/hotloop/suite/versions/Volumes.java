package dev.hotloop.suite.versions;

import dev.hotloop.runtime.AdmissionRequest;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Converter;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Validator;
import dev.hotloop.runtime.schema.Matches;
import dev.hotloop.runtime.schema.Range;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** A kind in two versions, with a controller for each. */
public final class Volumes {
    private Volumes() {}

    @ApiKind(group = "volumes.hotloop.dev", plural = "volumes", export = "volumes", kind = "Volume")
    public record OldVolume(
            Meta metadata, Spec spec, @Nullable Status status) implements Resource {
        public record Spec(
                @Matches("^[0-9]+Gi$") String size,
                @Nullable String zone) {
            public Spec(String size) {
                this(size, null);
            }
        }

        public record Status(@Nullable String note) {}
    }

    @ApiKind(group = "volumes.hotloop.dev", plural = "volumes", export = "volumes", version = "v1", storage = true)
    public record Volume(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
        public record Spec(
                @Range(min = 0) int gibibytes,
                @Nullable String tier,
                @Nullable String region) {
            public Spec(int gibibytes, @Nullable String tier) {
                this(gibibytes, tier, null);
            }
        }

        public record Status(
                @Nullable String message, @Nullable String device) {}
    }

    @Component
    public static class OldValidator implements Validator<OldVolume> {
        @Override
        public void validate(AdmissionRequest<OldVolume> request, OldVolume volume, Client client) {}
    }

    @Component
    public static class NextValidator implements Validator<Volume> {
        @Override
        public void validate(AdmissionRequest<Volume> request, Volume volume, Client client) {}
    }

    /** It throws for a size that no int holds. */
    public static class VolumeConverter implements Converter<OldVolume, Volume> {
        @Override
        public Volume upgrade(OldVolume volume) {
            return new Volume(
                    volume.metadata(),
                    new Volume.Spec(
                            Integer.parseInt(volume.spec().size().replace("Gi", "")),
                            null,
                            volume.spec().zone()),
                    volume.status() == null
                            ? null
                            : new Volume.Status(volume.status().note(), null));
        }

        @Override
        public OldVolume downgrade(Volume volume) {
            return new OldVolume(
                    volume.metadata(),
                    new OldVolume.Spec(
                            volume.spec().gibibytes() + "Gi", volume.spec().region()),
                    volume.status() == null
                            ? null
                            : new OldVolume.Status(volume.status().message()));
        }
    }

    @Component
    public static class OldController implements Controller<OldVolume> {
        @Override
        public Definition<OldVolume> define() {
            return Definition.of("volumes", OldVolume.class);
        }

        @Override
        public Result reconcile(Request request, OldVolume volume, Client client) {
            client.applyStatus(
                    volume, new OldVolume.Status("has " + volume.spec().size()));
            return Result.done();
        }
    }

    /** It no longer writes the message, and makes a volume for each call of {@code gone}. */
    @Component
    public static class NextController implements Controller<Volume> {
        @Override
        public Definition<Volume> define() {
            return Definition.of("volumes", Volume.class)
                    .gone((request, last, client) ->
                            client.create(new Volume(Meta.generated("after-" + last.name() + "-"), last.spec(), null)));
        }

        @Override
        public Result reconcile(Request request, Volume volume, Client client) {
            client.applyStatus(volume, new Volume.Status(null, "sda"));
            return Result.done();
        }
    }
}
