apiVersion: v1
kind: Namespace
metadata: {name: passed-over}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lists.odd-1.int.example}
spec:
  group: odd-1.int.example
  names: {kind: List, plural: lists}
  scope: Namespaced
  versions:
    - {name: v0, served: false}
    - name: v1
      served: true
      schema:
        openAPIV3Schema:
          description: 'Ends a comment */ class Evil {} /* and so does \u002a\u002f, while C:\users is no escape. {@code <b> é 📚'
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            name: {type: integer}
            spec:
              type: object
              required: [class, needed]
              properties:
                class: {type: string, enum: ["*/", "\\u000a"], default: "*/"}
                "true": {type: boolean}
                hashCode: {type: string}
                toString: {type: integer, format: int32}
                getSize: {type: string}
                size: {type: integer}
                Size: {type: number}
                isOpen: {type: boolean}
                open: {type: boolean}
                a-b: {type: string}
                aB: {type: string}
                a_b: {type: string}
                URLPath: {type: string}
                3d: {type: string}
                _: {type: string}
                "": {type: string}
                größe: {type: string}
                "quote\"\\u0022\n": {type: string}
                EMPTY: {type: string}
                port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                ports: {type: array, items: {x-kubernetes-int-or-string: true}}
                since: {type: string, format: date-time}
                needed: {type: array, nullable: true, items: {type: string}}
                unlimited: {type: integer, nullable: true, default: 10}
                unsaid: {type: integer, nullable: true, default: 10}
                none: {type: array, items: {type: string}}
                absent: {type: array, items: {type: string}}
                free: {x-kubernetes-preserve-unknown-fields: true}
                values: {type: object, x-kubernetes-preserve-unknown-fields: true}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                string: &limit
                  type: object
                  properties:
                    most: {type: integer}
                list: {<<: *limit, description: The same with a description}
                byName: {type: object, additionalProperties: {type: array, items: *limit}}
                spec:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    otherFields: {type: string}
    - name: v2beta1
      served: true
      schema:
        openAPIV3Schema: {type: object}
---
apiVersion: v1
kind: List
items:
  - apiVersion: apis.kcp.io/v1alpha1
    kind: APIResourceSchema
    metadata: {name: today.cowboys.wildwest.example}
    spec:
      group: wildwest.example
      names: {kind: Cowboy, plural: cowboys}
      scope: Cluster
      versions:
        - name: v1
          served: true
          schema:
            type: object
            properties:
              spec:
                type: object
                properties:
                  intent: {type: string}
