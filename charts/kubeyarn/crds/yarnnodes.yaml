# Written by `make generate`; change the models instead.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yarnnodes.kubeyarn.io
spec:
  group: kubeyarn.io
  scope: Cluster
  names:
    kind: YarnNode
    plural: yarnnodes
    singular: yarnnode
    shortNames:
    - ynode
    categories:
    - yarn
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Id
      type: string
      jsonPath: .status.registration.nodeId
    - name: State
      type: string
      jsonPath: .status.state
    - name: Label
      type: string
      jsonPath: .status.nodeLabel
    - name: Containers
      type: integer
      jsonPath: .status.containers
    - name: Used-Memory
      type: string
      jsonPath: .status.used.memory
    - name: Memory
      type: string
      jsonPath: .status.capacity.memory
    - name: Vcores
      type: integer
      jsonPath: .status.capacity.vcores
    - name: Rack
      type: string
      jsonPath: .status.rack
      priority: 1
    - name: Version
      type: string
      jsonPath: .status.registration.version
      priority: 1
    - name: Health
      type: string
      jsonPath: .status.healthReport
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    selectableFields:
    - jsonPath: .status.state
    schema:
      openAPIV3Schema:
        type: object
        description: A stock NodeManager, named after its host. The operator creates it when that first registers.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What an administrator sets for a NodeManager. Every field may change, and may be set before it joins.
            type: object
            properties:
              rack:
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: must be a path, such as /rack-1
                  rule: self.matches('^/[!-~]+$')
                description: Its rack. If unset, it is `/default-rack`.
              nodeLabel:
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                  rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                description: Its node label. If unset, it has the one that the NodeManager reports, if any.
              capacity:
                description: These amounts take the place of those that the NodeManager reports.
                type: object
                properties:
                  memory:
                    maxLength: 32
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a byte)
                      rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') && quantity(self).compareTo(quantity('1Mi'))
                        >= 0
                    description: Memory, such as 64Gi. If unset, memory is not limited here.
                  vcores:
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 1 to 1000000
                      rule: self >= 1 && self <= 1000000
                    description: Virtual cores. If unset, they are not limited here.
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
              decommission:
                type: boolean
                description: 'If true, it gets no more containers, and is told to shut down once the applications that ran
                  there have ended.


                  It cannot join again while this is set.'
              decommissionSeconds:
                type: integer
                x-kubernetes-validations:
                - message: must be a whole number from -1 to 2147483647
                  rule: self >= -1 && self <= 2147483647
                description: 'How long a decommissioning waits before it ends the containers, or -1 for no limit.


                  If unset, the operator''s `decommissionSeconds` applies.'
            default: {}
          status:
            description: The state of the NodeManager. A YarnNode has none until its NodeManager has registered.
            required:
            - state
            - rack
            - capacity
            - used
            - containers
            - registration
            - observedGeneration
            type: object
            properties:
              state:
                description: YARN's state of the node.
                enum:
                - RUNNING
                - UNHEALTHY
                - DECOMMISSIONING
                - DECOMMISSIONED
                - LOST
                - SHUTDOWN
                type: string
              healthReport:
                type: string
                description: What its health checks have found.
              rack:
                description: The rack in force.
                type: string
              nodeLabel:
                type: string
                description: The node label in force.
              capacity:
                description: The capacity in force.
                required:
                - memory
                - vcores
                type: object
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
                description: What its containers hold. This may be half a minute old.
                required:
                - memory
                - vcores
                type: object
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
              containers:
                description: How many containers it has. This may be half a minute old.
                type: integer
              decommissionTime:
                format: date-time
                type: string
                description: When its decommissioning began.
              mayHaveContainers:
                type: boolean
                description: True if it was lost while it had containers. Without Kerberos, only the same NodeManager may
                  then come back.
              registration:
                description: What the NodeManager said of itself when it last registered.
                required:
                - nodeId
                - address
                - httpPort
                - version
                - capacity
                - keysIssuedAt
                type: object
                properties:
                  nodeId:
                    description: Its host and port. Its YarnContainers have this as their `status.node`.
                    type: string
                  address:
                    description: The IP address from which it called.
                    type: string
                  httpPort:
                    description: The port of its web server.
                    type: integer
                  version:
                    description: Its version of Hadoop.
                    type: string
                  capacity:
                    description: The capacity that it has by its own settings.
                    required:
                    - memory
                    - vcores
                    type: object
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
                  nodeLabel:
                    type: string
                    description: The node label that it reports.
                  keysIssuedAt:
                    description: When its keys were first given out, in milliseconds since 1970.
                    type: integer
              observedGeneration:
                description: The generation of the spec that this status reflects.
                type: integer
