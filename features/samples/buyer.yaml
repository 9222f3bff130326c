# For root:buyer. It becomes 3 components, 2 Services and 3 Exposures, with a Vault and a MarketIdentity.
apiVersion: socialweb.computer/v1alpha1
kind: MarketRequester
metadata:
  name: night-owl
spec:
  profile: dev-local
  identity:
    mode: localRepo
  network:
    plcDirectoryUrl: https://plc.example
    ingressProxyHost: ingress.example
    qrOrigin: https://qr.example
