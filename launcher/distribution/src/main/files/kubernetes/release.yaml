# Has every host run one jar. Apply it in the provider workspace, not where the hosts' pods are; see docs/hosts.md.
apiVersion: hotloop.dev/v1alpha1
kind: Release
metadata:
  name: widget
spec:
  source: oci://registry.example.com/controllers/widget:1.2.0
  sha256: "0000000000000000000000000000000000000000000000000000000000000000"  # from `sha256sum widget.jar`
