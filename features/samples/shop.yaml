# For root:shop. It becomes 4 components, 3 Services and 4 Exposures, with a Vault and a MarketIdentity.
apiVersion: socialweb.computer/v1alpha1
kind: MarketBidder
metadata:
  name: corner-shop
spec:
  profile: dev-local
  identity:
    mode: localRepo
    handle: shop.example
  network:
    plcDirectoryUrl: https://plc.example
    ingressProxyHost: ingress.example
    qrOrigin: https://qr.example
  components:
    GuestControlPlane:
      restartPolicy: OnFailure
