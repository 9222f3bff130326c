# Apply in root:gfv9o2oz:lab. The middle part of that path is the hash of the account.
apiVersion: socialweb.computer/v1alpha1
kind: Cluster
metadata:
  name: lab
spec:
  account: did:web:alice.example
  running: true
  nodes: 2
