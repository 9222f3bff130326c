# Two hosts, one active and one standing by. docs/operating.md has the steps, and the Secrets that this needs.
apiVersion: v1
kind: Namespace
metadata:
  name: hotloop
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# The hosts' etc/. A change takes effect without a restart.
apiVersion: v1
kind: ConfigMap
metadata:
  name: hotloop-settings
  namespace: hotloop
data:
  hotloop.observability.cfg: |
    address = 0.0.0.0
    port = 8080
  hotloop.deployer.cfg: |
    # Where a Release may take a jar from. Whoever can push there and write a Release can run code in the hosts.
    sources = oci://registry.example.com/controllers/
  hotloop.webhooks.cfg: |
    # The port opens once a bundle has a webhook, and you have said who may call it. See docs/webhooks.md.
    address = 0.0.0.0
    port = 9443
    # callers = 10.0.0.10, 10.0.0.11
  hotloop.guestcontrolplane.cfg: |
    sharedVolume = /var/lib/guests
---
# guestcontrolplane's files, which the host that takes over must find.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: hotloop-guests
  namespace: hotloop
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Service
metadata:
  name: hotloop
  namespace: hotloop
  labels:
    app.kubernetes.io/name: hotloop
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: hotloop
  ports:
    - name: http
      port: 8080
      targetPort: http
---
# For `hotloop install --webhook-url https://hotloop-webhooks.hotloop.svc`.
apiVersion: v1
kind: Service
metadata:
  name: hotloop-webhooks
  namespace: hotloop
spec:
  selector:
    app.kubernetes.io/name: hotloop
  ports:
    - name: webhooks
      port: 443
      targetPort: webhooks
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hotloop
  namespace: hotloop
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: hotloop
---
# A StatefulSet, so that each host restarts from its own copy of the jars, even while the registry is down.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hotloop
  namespace: hotloop
spec:
  replicas: 2
  serviceName: hotloop
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: hotloop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: hotloop
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Longer than drainSeconds, so that running reconciles can end.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: hotloop
      containers:
        - name: host
          image: hotloop:0.1.0
          args: [run, --no-shell, --log-format, json, --kubeconfig, /etc/hotloop/kubeconfig]
          env:
            - {name: DOCKER_CONFIG, value: /etc/hotloop-registry}
          ports:
            - name: http
              containerPort: 8080
            - name: webhooks
              containerPort: 9443
          # Calls to the webhooks keep coming until the Service has dropped the pod.
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          # Fails while the host lacks a wanted jar, so a rolling update waits for the new pod to fetch it.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 768Mi}
            limits: {memory: 768Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: home, mountPath: /var/lib/hotloop}
            - {name: settings, mountPath: /var/lib/hotloop/etc, readOnly: true}
            - {name: data, mountPath: /var/lib/hotloop/data}
            - {name: guests, mountPath: /var/lib/guests}
            - {name: kubeconfig, mountPath: /etc/hotloop, readOnly: true}
            - {name: registry, mountPath: /etc/hotloop-registry, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: home
          emptyDir: {}
        - name: settings
          configMap: {name: hotloop-settings}
        - name: guests
          persistentVolumeClaim: {claimName: hotloop-guests}
        - name: kubeconfig
          secret: {secretName: hotloop-kubeconfig, defaultMode: 288}  # r--r-----; YAML versions disagree on octal
        - name: registry
          secret:
            secretName: hotloop-registry
            optional: true
            defaultMode: 288
            items: [{key: .dockerconfigjson, path: config.json}]
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
