# Rents one simulated VM. In the demo, apply it in the workspace root:buyer.
# It becomes Held, with a Bid and a ComputeVM in root:shop. Deleting it releases the VM first.
apiVersion: socialweb.computer/v1alpha1
kind: ComputeContract
metadata:
  name: first-vm
spec:
  cpus: 2
  mem: 1Gi
  # With this the requester also sends the guest an event, and the answer shows as status.contract.secretsApplied.
  secretsRef: {mount: kv, path: first-vm}
