# Written by `make generate`; change the models instead.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yarnqueues.kubeyarn.io
spec:
  group: kubeyarn.io
  scope: Cluster
  names:
    kind: YarnQueue
    plural: yarnqueues
    singular: yarnqueue
    shortNames:
    - yq
    categories:
    - yarn
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Used-Memory
      type: string
      jsonPath: .status.used.memory
    - name: Max-Memory
      type: string
      jsonPath: .status.maximum.memory
    - name: Used-Vcores
      type: integer
      jsonPath: .status.used.vcores
    - name: Max-Vcores
      type: integer
      jsonPath: .status.maximum.vcores
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        description: A share of the cluster that applications run in.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A queue's limits. Every field may change; containers that run are not touched.
            type: object
            properties:
              maximum:
                type: object
                x-kubernetes-validations:
                - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}'
                  rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
                description: The most that its containers may hold together. Unset, the whole cluster.
                properties:
                  memory:
                    maxLength: 32
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a byte)
                      rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') && quantity(self).compareTo(quantity('1Mi'))
                        >= 0
                    description: Memory, such as 64Gi. Unset, it is not bounded here.
                  vcores:
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 1 to 1000000
                      rule: self >= 1 && self <= 1000000
                    description: Virtual cores. Unset, they are not bounded here.
                  extended:
                    additionalProperties:
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 1 to 1000000
                        rule: self >= 1 && self <= 1000000
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: names need a domain, as nvidia.com/gpu has
                      rule: self.all(name, name.contains('/'))
                    description: Extended resources by name, such as nvidia.com/gpu.
                  percent:
                    type: number
                    x-kubernetes-validations:
                    - message: must be above 0 and at most 100
                      rule: self > 0.0 && self <= 100.0
                    description: A share of the cluster's capacity.
              maxContainer:
                type: object
                description: The largest container. The operator's own limit holds as well.
                properties:
                  memory:
                    maxLength: 32
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a byte)
                      rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') && quantity(self).compareTo(quantity('1Mi'))
                        >= 0
                    description: Memory, such as 64Gi. Unset, it is not bounded here.
                  vcores:
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 1 to 1000000
                      rule: self >= 1 && self <= 1000000
                    description: Virtual cores. Unset, they are not bounded here.
                  extended:
                    additionalProperties:
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 1 to 1000000
                        rule: self >= 1 && self <= 1000000
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: names need a domain, as nvidia.com/gpu has
                      rule: self.all(name, name.contains('/'))
                    description: Extended resources by name, such as nvidia.com/gpu.
              maxMasterPercent:
                default: 10
                description: The share of the maximum that masters may hold. One master is always let through.
                type: number
                x-kubernetes-validations:
                - message: must be above 0 and below 100, to leave room for workers
                  rule: self > 0.0 && self < 100.0
              namespaces:
                maxItems: 1024
                type: array
                description: The namespaces that may submit. Unset, every one that the operator serves.
                items:
                  maxLength: 253
                  type: string
                  x-kubernetes-validations:
                  - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                    rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
              image:
                maxLength: 512
                type: string
                x-kubernetes-validations:
                - message: must be an image reference with no white space, such as busybox:1.37
                  rule: self.matches('^[!-~]+$')
                description: The image of containers for which neither they nor their application name one.
              allow:
                type: object
                description: What pod templates may use besides the allow-list. Unset, nothing.
                properties:
                  hostAccess:
                    default: false
                    description: Host namespaces, host ports, and hostPath, nfs and inline csi volumes.
                    type: boolean
                  privileged:
                    default: false
                    description: Privileged containers, capabilities past the baseline, unconfined profiles, sysctls and runtime
                      classes.
                    type: boolean
                  serviceAccounts:
                    maxItems: 1024
                    type: array
                    description: Service accounts besides `default`.
                    items:
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                        rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
                  priorityClasses:
                    maxItems: 1024
                    type: array
                    description: Priority classes.
                    items:
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                        rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
            default: {}
          status:
            description: The queue's use.
            required:
            - maximum
            - used
            - usedByMasters
            - observedGeneration
            type: object
            properties:
              maximum:
                required:
                - memory
                - vcores
                type: object
                description: The maximum in force, given the cluster's capacity.
                properties:
                  memory:
                    description: Memory, in Mi.
                    type: string
                  vcores:
                    description: Virtual cores.
                    type: integer
                  extended:
                    additionalProperties:
                      type: integer
                    type: object
                    description: Extended resources by name.
              used:
                required:
                - memory
                - vcores
                type: object
                description: What its containers hold.
                properties:
                  memory:
                    description: Memory, in Mi.
                    type: string
                  vcores:
                    description: Virtual cores.
                    type: integer
                  extended:
                    additionalProperties:
                      type: integer
                    type: object
                    description: Extended resources by name.
              usedByMasters:
                required:
                - memory
                - vcores
                type: object
                description: What its masters hold.
                properties:
                  memory:
                    description: Memory, in Mi.
                    type: string
                  vcores:
                    description: Virtual cores.
                    type: integer
                  extended:
                    additionalProperties:
                      type: integer
                    type: object
                    description: Extended resources by name.
              observedGeneration:
                description: The generation of the spec that this status answers.
                type: integer
