# A schema cannot be changed once it is installed. With each change, raise the number that its name starts with.
apiVersion: apis.kcp.io/v1alpha2
kind: APIExport
metadata:
  name: hotloop-releases
spec:
  resources:
    - {group: hotloop.dev, name: releases, schema: v1.releases.hotloop.dev, storage: {crd: {}}}
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata:
  name: v1.releases.hotloop.dev
spec:
  group: hotloop.dev
  scope: Cluster
  names: {kind: Release, listKind: ReleaseList, plural: releases, singular: release}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Bundle, type: string, jsonPath: .status.bundle}
        - {name: Version, type: string, jsonPath: .status.version}
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
        - {name: Wave, type: integer, jsonPath: .status.wave}
        - {name: Waves, type: integer, jsonPath: .status.waves}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Message, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].message', priority: 1}
      schema:
        type: object
        description: The jar of one bundle that all Hotloop hosts are to run.
        required: [spec]
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          spec:
            type: object
            required: [source, sha256]
            properties:
              source:
                type: string
                description: An oci:// or https:// address, under a prefix in each host's setting `sources`.
                maxLength: 4096
              sha256:
                type: string
                description: The SHA-256 of the jar, as sha256sum prints it.
                pattern: '^(sha256:)?[0-9a-fA-F]{64}$'
              canary:
                type: array
                description: If given, the jar serves only the workspaces that match these patterns, such as root:beta:*.
                minItems: 1
                items: {type: string, pattern: '^[a-z0-9*:-]+$'}
              paused: {type: boolean, description: No further wave begins.}
              atOnce: {type: boolean, description: All workspaces are one wave.}
              allowDeletes: {type: boolean, description: The jar may delete what the running version keeps.}
          status:
            type: object
            properties:
              observedGeneration: {type: integer, format: int64}
              attempt: {type: integer, format: int64, description: Rises with each rollout.}
              restarts: {type: integer, description: How often the waves began again because a host ended in one.}
              phase: {type: string, description: 'Pending, Rolling, Probation, Released, Canary or Failed.'}
              bundle: {type: string, description: The jar's symbolic name.}
              version: {type: string}
              wave: {type: integer, description: How many waves every host has passed.}
              waves: {type: integer}
              canary: {type: array, items: {type: string}}
              target:
                type: object
                description: The jar of this rollout.
                properties: {source: {type: string}, sha256: {type: string}}
              current:
                type: object
                description: The last jar that got every workspace, and was not rolled back.
                properties: {source: {type: string}, sha256: {type: string}}
              previous:
                type: object
                description: The one before the current one.
                properties: {source: {type: string}, sha256: {type: string}}
              hosts:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    lease: {type: string}
                    version: {type: string, description: What the host runs outside any canary.}
                    state: {type: string}
                    wave: {type: integer}
                    waves: {type: integer}
                    message: {type: string}
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [type, status]
                  properties:
                    type: {type: string}
                    status: {type: string}
                    reason: {type: string}
                    message: {type: string}
                    observedGeneration: {type: integer, format: int64}
                    lastTransitionTime: {type: string, format: date-time}
