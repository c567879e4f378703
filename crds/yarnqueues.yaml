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
    - name: Path
      type: string
      jsonPath: .status.path
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Used-Memory
      type: string
      jsonPath: .status.used.memory
    - name: Guaranteed
      type: string
      jsonPath: .status.guarantee.memory
    - name: Max-Memory
      type: string
      jsonPath: .status.maximum.memory
    - name: Used-Vcores
      type: integer
      jsonPath: .status.used.vcores
    - name: Max-Vcores
      type: integer
      jsonPath: .status.maximum.vcores
    - name: Pending
      type: integer
      jsonPath: .status.pendingContainers
    - name: Waiting-For
      type: string
      jsonPath: .status.waiting[0].reason
      priority: 1
    - name: Fault
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].message
      priority: 1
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
            description: 'A queue''s configuration. Every field may change.


              A field that is marked as inherited takes the parent''s value if it is unset.'
            type: object
            properties:
              parent:
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                  rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
                description: The name of the parent YarnQueue. If unset, it is `root`, which need not exist as a resource.
              yarnName:
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'is one part of a path: not root, with no ''.'', and with no space at either end'
                  rule: self.matches('^[^.[:cntrl:]]+$') && self == self.trim() && self != 'root'
                description: The last part of the path by which Hadoop's clients know the queue. If unset, it is the resource's
                  name.
              state:
                enum:
                - RUNNING
                - STOPPED
                type: string
                description: A STOPPED queue and those below it take no new applications. The applications that they have
                  carry on.
              guarantee:
                description: The capacity that the queue gets when it asks, by preemption if need be. If unset, it has no
                  guarantee.
                type: object
                x-kubernetes-validations:
                - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}'
                  rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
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
                  percent:
                    type: number
                    x-kubernetes-validations:
                    - message: must be from 0 to 100
                      rule: self >= 0.0 && self <= 100.0
                    description: 'A percentage of the parent''s guarantee. For a top-level queue, it is a percentage of the
                      cluster.


                      The percentages of siblings may add up to at most 100.'
              maximum:
                description: The most that its containers may hold together. If unset, it is the parent's maximum.
                type: object
                x-kubernetes-validations:
                - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}'
                  rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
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
                  percent:
                    type: number
                    x-kubernetes-validations:
                    - message: must be above 0 and at most 100
                      rule: self > 0.0 && self <= 100.0
                    description: A percentage of the parent's maximum. For a top-level queue, it is a percentage of the cluster.
              labelCapacities:
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - label
                x-kubernetes-list-type: map
                description: 'Its guarantee and maximum on the nodes of each node label.


                  The nodes of a label that any queue lists here no longer count towards any queue''s `guarantee`.'
                items:
                  description: A queue's part of the nodes that have one node label. Percentages are of the parent's part.
                  required:
                  - label
                  type: object
                  x-kubernetes-validations:
                  - message: needs a label; for the other nodes, set spec.guarantee
                    rule: self.label != '' || !has(self.guarantee)
                  properties:
                    label:
                      description: The node label. An empty one stands for all the nodes whose label no queue lists here,
                        or that have none.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                        rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                    guarantee:
                      description: What the queue gets there when it asks. If unset, it has no guarantee there.
                      type: object
                      x-kubernetes-validations:
                      - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}'
                        rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
                      properties:
                        memory:
                          maxLength: 32
                          x-kubernetes-validations:
                          - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half
                              a byte)
                            rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$')
                              && quantity(self).compareTo(quantity('1Mi')) >= 0
                          description: Memory, such as 64Gi. If unset, memory is not limited here.
                          type: string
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
                        percent:
                          type: number
                          x-kubernetes-validations:
                          - message: must be from 0 to 100
                            rule: self >= 0.0 && self <= 100.0
                          description: 'A percentage of the parent''s guarantee. For a top-level queue, it is a percentage
                            of the cluster.


                            The percentages of siblings may add up to at most 100.'
                    maximum:
                      description: The most that it may hold there. The queue's own `maximum` still bounds what it holds on
                        all nodes together.
                      type: object
                      x-kubernetes-validations:
                      - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}'
                        rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
                      properties:
                        memory:
                          maxLength: 32
                          x-kubernetes-validations:
                          - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half
                              a byte)
                            rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$')
                              && quantity(self).compareTo(quantity('1Mi')) >= 0
                          description: Memory, such as 64Gi. If unset, memory is not limited here.
                          type: string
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
                        percent:
                          type: number
                          x-kubernetes-validations:
                          - message: must be above 0 and at most 100
                            rule: self > 0.0 && self <= 100.0
                          description: A percentage of the parent's maximum. For a top-level queue, it is a percentage of
                            the cluster.
              preemptible:
                type: boolean
                description: If false, what the queue has borrowed is never taken back. Inherited, and true by default.
              intraQueuePreemption:
                type: boolean
                description: 'If true, a leaf''s applications also preempt each other, by priority and by `userLimit.minimumPercent`.


                  Inherited, and false by default.'
              maxContainer:
                description: The largest container that the queue grants. The operator's own limit applies as well. Inherited.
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
              maxMasterPercent:
                type: number
                x-kubernetes-validations:
                - message: must be above 0 and below 100, to leave capacity for workers
                  rule: self > 0.0 && self < 100.0
                description: 'The percentage of a leaf''s maximum that masters may hold.


                  One master is always allowed. Inherited, and 10 by default.'
              ordering:
                enum:
                - FIFO
                - Fair
                type: string
                description: 'The order among applications of the same priority.


                  FIFO serves the oldest first, and Fair the one that holds least. Inherited, and FIFO by default.'
              userLimit:
                description: The limits on what one user may hold of a leaf. Inherited as a whole.
                type: object
                properties:
                  minimumPercent:
                    type: number
                    x-kubernetes-validations:
                    - message: must be above 0 and at most 100
                      rule: self > 0.0 && self <= 100.0
                    description: While several users wait, a user gets no more if above both an equal share and this percentage.
                  factor:
                    type: number
                    x-kubernetes-validations:
                    - message: must be above 0 and at most 1000000
                      rule: self > 0.0 && self <= 1000000.0
                    description: 'A user who holds more than this multiple of the queue''s guarantee, if it has one, gets
                      no more.


                      If unset, a lone user may borrow.'
              maxApplications:
                type: integer
                x-kubernetes-validations:
                - message: must be a whole number from 0 to 2147483647
                  rule: self >= 0 && self <= 2147483647
                description: Once this queue and those below it have this many live applications, further ones are refused.
              maxParallelApplications:
                type: integer
                x-kubernetes-validations:
                - message: must be a whole number from 0 to 2147483647
                  rule: self >= 0 && self <= 2147483647
                description: Once this many applications are active in this queue and those below it, further ones wait.
              maxParallelApplicationsPerUser:
                type: integer
                x-kubernetes-validations:
                - message: must be a whole number from 0 to 2147483647
                  rule: self >= 0 && self <= 2147483647
                description: Once one user has this many active applications in this queue and those below it, further ones
                  wait.
              maxParallelApplicationsOf:
                additionalProperties:
                  type: integer
                  x-kubernetes-validations:
                  - message: must be a whole number from 0 to 2147483647
                    rule: self >= 0 && self <= 2147483647
                maxProperties: 1024
                type: object
                description: Limits for single users, by name, which take the place of `maxParallelApplicationsPerUser`.
              defaultPriority:
                maximum: 2147483647
                minimum: 0
                type: integer
                description: The priority of applications that set none. Inherited, and 0 by default.
              defaultLifetime:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                  rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                    && self.matches(''[1-9]'')'
                description: The lifetime of applications that set none. Inherited.
              maxLifetime:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                  rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                    && self.matches(''[1-9]'')'
                description: The longest lifetime. An application with a longer one, or with none, gets this one. Inherited.
              nodeLabels:
                maxItems: 256
                type: array
                description: 'The node labels that the queue may use, besides the nodes that have no label.


                  `*` stands for any label that a node has. Inherited, and `*` by default.'
                items:
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                  - message: must be a label's value, or *
                    rule: self == '*' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
              defaultNodeLabel:
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                  rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                description: The node label of applications that name none. Inherited.
              autoCreate:
                description: Makes it a parent that gets a new child when a mapping or a Hadoop client names one that does
                  not exist.
                type: object
                properties:
                  template:
                    description: 'The settings of each new leaf. An edit also applies to those that exist.


                      If the guarantees of all children come to more than their parent''s, they shrink in proportion.'
                    type: object
                    properties:
                      guarantee:
                        description: The capacity that the queue gets when it asks, by preemption if need be. If unset, it
                          has no guarantee.
                        type: object
                        x-kubernetes-validations:
                        - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}'
                          rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
                        properties:
                          memory:
                            maxLength: 32
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is
                                half a byte)
                              rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$')
                                && quantity(self).compareTo(quantity('1Mi')) >= 0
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
                          percent:
                            type: number
                            x-kubernetes-validations:
                            - message: must be from 0 to 100
                              rule: self >= 0.0 && self <= 100.0
                            description: 'A percentage of the parent''s guarantee. For a top-level queue, it is a percentage
                              of the cluster.


                              The percentages of siblings may add up to at most 100.'
                      maximum:
                        description: The most that its containers may hold together. If unset, it is the parent's maximum.
                        type: object
                        x-kubernetes-validations:
                        - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}'
                          rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
                        properties:
                          memory:
                            maxLength: 32
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is
                                half a byte)
                              rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$')
                                && quantity(self).compareTo(quantity('1Mi')) >= 0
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
                          percent:
                            type: number
                            x-kubernetes-validations:
                            - message: must be above 0 and at most 100
                              rule: self > 0.0 && self <= 100.0
                            description: A percentage of the parent's maximum. For a top-level queue, it is a percentage of
                              the cluster.
                      labelCapacities:
                        maxItems: 64
                        type: array
                        x-kubernetes-list-map-keys:
                        - label
                        x-kubernetes-list-type: map
                        description: 'Its guarantee and maximum on the nodes of each node label.


                          The nodes of a label that any queue lists here no longer count towards any queue''s `guarantee`.'
                        items:
                          description: A queue's part of the nodes that have one node label. Percentages are of the parent's
                            part.
                          required:
                          - label
                          type: object
                          x-kubernetes-validations:
                          - message: needs a label; for the other nodes, set spec.guarantee
                            rule: self.label != '' || !has(self.guarantee)
                          properties:
                            label:
                              description: The node label. An empty one stands for all the nodes whose label no queue lists
                                here, or that have none.
                              maxLength: 63
                              type: string
                              x-kubernetes-validations:
                              - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                                rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                            guarantee:
                              description: What the queue gets there when it asks. If unset, it has no guarantee there.
                              type: object
                              x-kubernetes-validations:
                              - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores:
                                  32}'
                                rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
                              properties:
                                memory:
                                  maxLength: 32
                                  x-kubernetes-validations:
                                  - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m
                                      is half a byte)
                                    rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$')
                                      && quantity(self).compareTo(quantity('1Mi')) >= 0
                                  description: Memory, such as 64Gi. If unset, memory is not limited here.
                                  type: string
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
                                percent:
                                  type: number
                                  x-kubernetes-validations:
                                  - message: must be from 0 to 100
                                    rule: self >= 0.0 && self <= 100.0
                                  description: 'A percentage of the parent''s guarantee. For a top-level queue, it is a percentage
                                    of the cluster.


                                    The percentages of siblings may add up to at most 100.'
                            maximum:
                              description: The most that it may hold there. The queue's own `maximum` still bounds what it
                                holds on all nodes together.
                              type: object
                              x-kubernetes-validations:
                              - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores:
                                  32}'
                                rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
                              properties:
                                memory:
                                  maxLength: 32
                                  x-kubernetes-validations:
                                  - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m
                                      is half a byte)
                                    rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$')
                                      && quantity(self).compareTo(quantity('1Mi')) >= 0
                                  description: Memory, such as 64Gi. If unset, memory is not limited here.
                                  type: string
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
                                percent:
                                  type: number
                                  x-kubernetes-validations:
                                  - message: must be above 0 and at most 100
                                    rule: self > 0.0 && self <= 100.0
                                  description: A percentage of the parent's maximum. For a top-level queue, it is a percentage
                                    of the cluster.
                      preemptible:
                        type: boolean
                        description: If false, what the queue has borrowed is never taken back. Inherited, and true by default.
                      intraQueuePreemption:
                        type: boolean
                        description: 'If true, a leaf''s applications also preempt each other, by priority and by `userLimit.minimumPercent`.


                          Inherited, and false by default.'
                      maxContainer:
                        description: The largest container that the queue grants. The operator's own limit applies as well.
                          Inherited.
                        type: object
                        properties:
                          memory:
                            maxLength: 32
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is
                                half a byte)
                              rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$')
                                && quantity(self).compareTo(quantity('1Mi')) >= 0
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
                      maxMasterPercent:
                        type: number
                        x-kubernetes-validations:
                        - message: must be above 0 and below 100, to leave capacity for workers
                          rule: self > 0.0 && self < 100.0
                        description: 'The percentage of a leaf''s maximum that masters may hold.


                          One master is always allowed. Inherited, and 10 by default.'
                      ordering:
                        enum:
                        - FIFO
                        - Fair
                        type: string
                        description: 'The order among applications of the same priority.


                          FIFO serves the oldest first, and Fair the one that holds least. Inherited, and FIFO by default.'
                      userLimit:
                        description: The limits on what one user may hold of a leaf. Inherited as a whole.
                        type: object
                        properties:
                          minimumPercent:
                            type: number
                            x-kubernetes-validations:
                            - message: must be above 0 and at most 100
                              rule: self > 0.0 && self <= 100.0
                            description: While several users wait, a user gets no more if above both an equal share and this
                              percentage.
                          factor:
                            type: number
                            x-kubernetes-validations:
                            - message: must be above 0 and at most 1000000
                              rule: self > 0.0 && self <= 1000000.0
                            description: 'A user who holds more than this multiple of the queue''s guarantee, if it has one,
                              gets no more.


                              If unset, a lone user may borrow.'
                      maxApplications:
                        type: integer
                        x-kubernetes-validations:
                        - message: must be a whole number from 0 to 2147483647
                          rule: self >= 0 && self <= 2147483647
                        description: Once this queue and those below it have this many live applications, further ones are
                          refused.
                      maxParallelApplications:
                        type: integer
                        x-kubernetes-validations:
                        - message: must be a whole number from 0 to 2147483647
                          rule: self >= 0 && self <= 2147483647
                        description: Once this many applications are active in this queue and those below it, further ones
                          wait.
                      maxParallelApplicationsPerUser:
                        type: integer
                        x-kubernetes-validations:
                        - message: must be a whole number from 0 to 2147483647
                          rule: self >= 0 && self <= 2147483647
                        description: Once one user has this many active applications in this queue and those below it, further
                          ones wait.
                      maxParallelApplicationsOf:
                        additionalProperties:
                          type: integer
                          x-kubernetes-validations:
                          - message: must be a whole number from 0 to 2147483647
                            rule: self >= 0 && self <= 2147483647
                        maxProperties: 1024
                        type: object
                        description: Limits for single users, by name, which take the place of `maxParallelApplicationsPerUser`.
                      defaultPriority:
                        maximum: 2147483647
                        minimum: 0
                        type: integer
                        description: The priority of applications that set none. Inherited, and 0 by default.
                      defaultLifetime:
                        maxLength: 32
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                          rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                            && self.matches(''[1-9]'')'
                        description: The lifetime of applications that set none. Inherited.
                      maxLifetime:
                        maxLength: 32
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                          rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                            && self.matches(''[1-9]'')'
                        description: The longest lifetime. An application with a longer one, or with none, gets this one.
                          Inherited.
                      nodeLabels:
                        maxItems: 256
                        type: array
                        description: 'The node labels that the queue may use, besides the nodes that have no label.


                          `*` stands for any label that a node has. Inherited, and `*` by default.'
                        items:
                          maxLength: 63
                          type: string
                          x-kubernetes-validations:
                          - message: must be a label's value, or *
                            rule: self == '*' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                      defaultNodeLabel:
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                        - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                          rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                        description: The node label of applications that name none. Inherited.
                  depth:
                    default: 1
                    description: With 2, a missing parent is made too, as for `%primary_group.%user`. It gets the template's
                      guarantee.
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 1 to 2
                      rule: self >= 1 && self <= 2
                  maxQueues:
                    default: 1000
                    description: The most queues that it has made at a time. An application that needs another fails.
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 1 to 10000
                      rule: self >= 1 && self <= 10000
                  idleSeconds:
                    default: 300
                    description: A queue that was made is deleted once it has had no application for this long.
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 10 to 2147483647
                      rule: self >= 10 && self <= 2147483647
              autoCreated:
                enum:
                - Leaf
                - Parent
                type: string
                description: The operator sets this on a queue that it has made on demand. Remove it to keep the queue for
                  good.
              acls:
                description: Who may use the queue. The user of an applied application is `system:namespace:` followed by
                  its namespace.
                type: object
                properties:
                  submit:
                    maxLength: 16384
                    type: string
                    description: 'Who may submit to this queue and those below it: users, a space, then groups.


                      If neither the queue nor any of its ancestors sets this, anyone may.'
                  administer:
                    maxLength: 16384
                    type: string
                    description: Who may submit to this queue and those below it, and see and change their applications over
                      RPC.
              mappings:
                maxItems: 1024
                type: array
                description: 'Rules that choose the queue of applications that ask for `default`. Only `root` may set them.


                  The first mapping that applies to the user and whose queue exists, or may be made, is used.'
                items:
                  description: A rule that chooses the queue for a user's applications.
                  required:
                  - queue
                  type: object
                  properties:
                    user:
                      maxLength: 1024
                      minLength: 1
                      type: string
                      description: The user that the mapping applies to. If unset, it applies to any user.
                    group:
                      maxLength: 1024
                      minLength: 1
                      type: string
                      description: A group that the user must be in. If unset, the user's groups do not matter.
                    queue:
                      description: A leaf queue, by its name or path in YARN. It may contain %user, %primary_group and %secondary_group.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    create:
                      type: boolean
                      description: If false, the mapping is passed over unless its queue exists, even if the parent has `autoCreate`.
              mappingsOverride:
                type: boolean
                description: If true, mappings also apply to applications that name another queue. Only `root` may set it.
              namespaces:
                maxItems: 1024
                type: array
                description: The namespaces that may submit. Inherited, and by default every namespace that the operator serves.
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
                description: The image to use if neither a container nor its application names one. Inherited.
              allow:
                description: What pod templates may use besides the allow-list. Inherited as a whole, and nothing by default.
                type: object
                properties:
                  hostNetwork:
                    default: false
                    description: Allows the node's network and host ports. A Hadoop container's host is then its node's name.
                    type: boolean
                  hostAccess:
                    default: false
                    description: Allows what `hostNetwork` does, the other host namespaces, and hostPath, nfs and inline csi
                      volumes.
                    type: boolean
                  privileged:
                    default: false
                    description: Allows privileged containers, unconfined profiles, sysctls, runtime classes and non-baseline
                      capabilities.
                    type: boolean
                  serviceAccounts:
                    maxItems: 1024
                    type: array
                    description: The service accounts that pods may use besides `default`.
                    items:
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                        rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
                  priorityClasses:
                    maxItems: 1024
                    type: array
                    description: The priority classes that pods may use.
                    items:
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                        rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
              submissions:
                description: Kubernetes settings for applications that come over Hadoop RPC, which cannot carry any. Inherited
                  as a whole.
                type: object
                properties:
                  namespace:
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                      rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
                    description: The namespace in which they run. If unset, it is the first served namespace that the queue
                      accepts.
                  podTemplate:
                    type: object
                    description: 'Their pod template, for instance with the volume on which clients stage files.


                      Like any other template, it may use only what `allow` allows.'
                    properties:
                      metadata:
                        nullable: true
                        type: object
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            maxProperties: 256
                            nullable: true
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            maxProperties: 256
                            nullable: true
                            type: object
                          creationTimestamp:
                            maxLength: 253
                            nullable: true
                            type: string
                          generateName:
                            maxLength: 253
                            nullable: true
                            type: string
                          name:
                            maxLength: 253
                            nullable: true
                            type: string
                          namespace:
                            maxLength: 253
                            nullable: true
                            type: string
                      spec:
                        nullable: true
                        type: object
                        properties:
                          activeDeadlineSeconds:
                            nullable: true
                            type: integer
                          affinity:
                            nullable: true
                            type: object
                            properties:
                              nodeAffinity:
                                nullable: true
                                type: object
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    maxItems: 64
                                    nullable: true
                                    type: array
                                    items:
                                      required:
                                      - preference
                                      - weight
                                      type: object
                                      properties:
                                        preference:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchFields:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                        weight:
                                          type: integer
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    nullable: true
                                    required:
                                    - nodeSelectorTerms
                                    type: object
                                    properties:
                                      nodeSelectorTerms:
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchFields:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                              podAffinity:
                                nullable: true
                                type: object
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    maxItems: 64
                                    nullable: true
                                    type: array
                                    items:
                                      required:
                                      - podAffinityTerm
                                      - weight
                                      type: object
                                      properties:
                                        podAffinityTerm:
                                          required:
                                          - topologyKey
                                          type: object
                                          properties:
                                            labelSelector:
                                              nullable: true
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  maxItems: 64
                                                  nullable: true
                                                  type: array
                                                  items:
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        maxItems: 256
                                                        nullable: true
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  maxProperties: 64
                                                  nullable: true
                                                  type: object
                                            matchLabelKeys:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                            namespaceSelector:
                                              nullable: true
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  maxItems: 64
                                                  nullable: true
                                                  type: array
                                                  items:
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        maxItems: 256
                                                        nullable: true
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  maxProperties: 64
                                                  nullable: true
                                                  type: object
                                            namespaces:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                            topologyKey:
                                              type: string
                                        weight:
                                          type: integer
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    maxItems: 64
                                    nullable: true
                                    type: array
                                    items:
                                      required:
                                      - topologyKey
                                      type: object
                                      properties:
                                        labelSelector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        matchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        mismatchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        namespaceSelector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        namespaces:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        topologyKey:
                                          type: string
                              podAntiAffinity:
                                nullable: true
                                type: object
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    maxItems: 64
                                    nullable: true
                                    type: array
                                    items:
                                      required:
                                      - podAffinityTerm
                                      - weight
                                      type: object
                                      properties:
                                        podAffinityTerm:
                                          required:
                                          - topologyKey
                                          type: object
                                          properties:
                                            labelSelector:
                                              nullable: true
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  maxItems: 64
                                                  nullable: true
                                                  type: array
                                                  items:
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        maxItems: 256
                                                        nullable: true
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  maxProperties: 64
                                                  nullable: true
                                                  type: object
                                            matchLabelKeys:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                            namespaceSelector:
                                              nullable: true
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  maxItems: 64
                                                  nullable: true
                                                  type: array
                                                  items:
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        maxItems: 256
                                                        nullable: true
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  maxProperties: 64
                                                  nullable: true
                                                  type: object
                                            namespaces:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                            topologyKey:
                                              type: string
                                        weight:
                                          type: integer
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    maxItems: 64
                                    nullable: true
                                    type: array
                                    items:
                                      required:
                                      - topologyKey
                                      type: object
                                      properties:
                                        labelSelector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        matchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        mismatchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        namespaceSelector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        namespaces:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        topologyKey:
                                          type: string
                          automountServiceAccountToken:
                            nullable: true
                            type: boolean
                          containers:
                            maxItems: 16
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                args:
                                  maxItems: 1024
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                                command:
                                  maxItems: 1024
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                                env:
                                  maxItems: 256
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - name
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        nullable: true
                                        type: string
                                      valueFrom:
                                        nullable: true
                                        type: object
                                        properties:
                                          configMapKeyRef:
                                            nullable: true
                                            required:
                                            - key
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                nullable: true
                                                type: string
                                              optional:
                                                nullable: true
                                                type: boolean
                                          fieldRef:
                                            nullable: true
                                            required:
                                            - fieldPath
                                            type: object
                                            properties:
                                              apiVersion:
                                                nullable: true
                                                type: string
                                              fieldPath:
                                                type: string
                                          fileKeyRef:
                                            nullable: true
                                            required:
                                            - key
                                            - path
                                            - volumeName
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              optional:
                                                nullable: true
                                                type: boolean
                                              path:
                                                type: string
                                              volumeName:
                                                type: string
                                          resourceFieldRef:
                                            nullable: true
                                            required:
                                            - resource
                                            type: object
                                            properties:
                                              containerName:
                                                nullable: true
                                                type: string
                                              divisor:
                                                maxItems: 0
                                                maxProperties: 0
                                                maximum: 4611686018427387904
                                                minimum: 0
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                nullable: true
                                                pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              resource:
                                                type: string
                                          secretKeyRef:
                                            nullable: true
                                            required:
                                            - key
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                nullable: true
                                                type: string
                                              optional:
                                                nullable: true
                                                type: boolean
                                envFrom:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      configMapRef:
                                        nullable: true
                                        type: object
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                      prefix:
                                        nullable: true
                                        type: string
                                      secretRef:
                                        nullable: true
                                        type: object
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                image:
                                  nullable: true
                                  type: string
                                imagePullPolicy:
                                  nullable: true
                                  type: string
                                lifecycle:
                                  nullable: true
                                  type: object
                                  properties:
                                    postStart:
                                      nullable: true
                                      type: object
                                      properties:
                                        exec:
                                          nullable: true
                                          type: object
                                          properties:
                                            command:
                                              maxItems: 1024
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                        httpGet:
                                          nullable: true
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              nullable: true
                                              type: string
                                            httpHeaders:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - name
                                                - value
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              nullable: true
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            protocol:
                                              nullable: true
                                              type: string
                                            scheme:
                                              nullable: true
                                              type: string
                                        sleep:
                                          nullable: true
                                          required:
                                          - seconds
                                          type: object
                                          properties:
                                            seconds:
                                              type: integer
                                        tcpSocket:
                                          nullable: true
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              nullable: true
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                    preStop:
                                      nullable: true
                                      type: object
                                      properties:
                                        exec:
                                          nullable: true
                                          type: object
                                          properties:
                                            command:
                                              maxItems: 1024
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                        httpGet:
                                          nullable: true
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              nullable: true
                                              type: string
                                            httpHeaders:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - name
                                                - value
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              nullable: true
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            protocol:
                                              nullable: true
                                              type: string
                                            scheme:
                                              nullable: true
                                              type: string
                                        sleep:
                                          nullable: true
                                          required:
                                          - seconds
                                          type: object
                                          properties:
                                            seconds:
                                              type: integer
                                        tcpSocket:
                                          nullable: true
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              nullable: true
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                    stopSignal:
                                      nullable: true
                                      type: string
                                livenessProbe:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      nullable: true
                                      type: integer
                                    grpc:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          nullable: true
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          nullable: true
                                          type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    initialDelaySeconds:
                                      nullable: true
                                      type: integer
                                    periodSeconds:
                                      nullable: true
                                      type: integer
                                    successThreshold:
                                      nullable: true
                                      type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      nullable: true
                                      type: integer
                                    timeoutSeconds:
                                      nullable: true
                                      type: integer
                                name:
                                  type: string
                                ports:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - containerPort
                                    type: object
                                    properties:
                                      containerPort:
                                        type: integer
                                      hostIP:
                                        nullable: true
                                        type: string
                                      hostPort:
                                        nullable: true
                                        type: integer
                                      name:
                                        nullable: true
                                        type: string
                                      protocol:
                                        nullable: true
                                        type: string
                                readinessProbe:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      nullable: true
                                      type: integer
                                    grpc:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          nullable: true
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          nullable: true
                                          type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    initialDelaySeconds:
                                      nullable: true
                                      type: integer
                                    periodSeconds:
                                      nullable: true
                                      type: integer
                                    successThreshold:
                                      nullable: true
                                      type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      nullable: true
                                      type: integer
                                    timeoutSeconds:
                                      nullable: true
                                      type: integer
                                resizePolicy:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - resourceName
                                    - restartPolicy
                                    type: object
                                    properties:
                                      resourceName:
                                        type: string
                                      restartPolicy:
                                        type: string
                                resources:
                                  nullable: true
                                  type: object
                                  properties:
                                    claims:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - name
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          request:
                                            nullable: true
                                            type: string
                                    limits:
                                      additionalProperties:
                                        maxItems: 0
                                        maxProperties: 0
                                        maximum: 4611686018427387904
                                        minimum: 0
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      maxProperties: 16
                                      nullable: true
                                      type: object
                                    requests:
                                      additionalProperties:
                                        maxItems: 0
                                        maxProperties: 0
                                        maximum: 4611686018427387904
                                        minimum: 0
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      maxProperties: 16
                                      nullable: true
                                      type: object
                                restartPolicy:
                                  nullable: true
                                  type: string
                                restartPolicyRules:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - action
                                    type: object
                                    properties:
                                      action:
                                        type: string
                                      exitCodes:
                                        nullable: true
                                        required:
                                        - operator
                                        type: object
                                        properties:
                                          operator:
                                            type: string
                                          values:
                                            maxItems: 256
                                            nullable: true
                                            type: array
                                            items:
                                              type: integer
                                securityContext:
                                  nullable: true
                                  type: object
                                  properties:
                                    allowPrivilegeEscalation:
                                      nullable: true
                                      type: boolean
                                    appArmorProfile:
                                      nullable: true
                                      required:
                                      - type
                                      type: object
                                      properties:
                                        localhostProfile:
                                          nullable: true
                                          type: string
                                        type:
                                          type: string
                                    capabilities:
                                      nullable: true
                                      type: object
                                      properties:
                                        add:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        drop:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    privileged:
                                      nullable: true
                                      type: boolean
                                    procMount:
                                      nullable: true
                                      type: string
                                    readOnlyRootFilesystem:
                                      nullable: true
                                      type: boolean
                                    runAsGroup:
                                      nullable: true
                                      type: integer
                                    runAsNonRoot:
                                      nullable: true
                                      type: boolean
                                    runAsUser:
                                      nullable: true
                                      type: integer
                                    seLinuxOptions:
                                      nullable: true
                                      type: object
                                      properties:
                                        level:
                                          nullable: true
                                          type: string
                                        role:
                                          nullable: true
                                          type: string
                                        type:
                                          nullable: true
                                          type: string
                                        user:
                                          nullable: true
                                          type: string
                                    seccompProfile:
                                      nullable: true
                                      required:
                                      - type
                                      type: object
                                      properties:
                                        localhostProfile:
                                          nullable: true
                                          type: string
                                        type:
                                          type: string
                                    windowsOptions:
                                      nullable: true
                                      type: object
                                      properties:
                                        gmsaCredentialSpec:
                                          nullable: true
                                          type: string
                                        gmsaCredentialSpecName:
                                          nullable: true
                                          type: string
                                        hostProcess:
                                          nullable: true
                                          type: boolean
                                        runAsUserName:
                                          nullable: true
                                          type: string
                                startupProbe:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      nullable: true
                                      type: integer
                                    grpc:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          nullable: true
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          nullable: true
                                          type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    initialDelaySeconds:
                                      nullable: true
                                      type: integer
                                    periodSeconds:
                                      nullable: true
                                      type: integer
                                    successThreshold:
                                      nullable: true
                                      type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      nullable: true
                                      type: integer
                                    timeoutSeconds:
                                      nullable: true
                                      type: integer
                                stdin:
                                  nullable: true
                                  type: boolean
                                stdinOnce:
                                  nullable: true
                                  type: boolean
                                terminationMessagePath:
                                  nullable: true
                                  type: string
                                terminationMessagePolicy:
                                  nullable: true
                                  type: string
                                tty:
                                  nullable: true
                                  type: boolean
                                volumeDevices:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - devicePath
                                    - name
                                    type: object
                                    properties:
                                      devicePath:
                                        type: string
                                      name:
                                        type: string
                                volumeMounts:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - mountPath
                                    - name
                                    type: object
                                    properties:
                                      bindMountOptions:
                                        maxItems: 64
                                        nullable: true
                                        type: array
                                        items:
                                          type: string
                                      mountPath:
                                        type: string
                                      mountPropagation:
                                        nullable: true
                                        type: string
                                      name:
                                        type: string
                                      readOnly:
                                        nullable: true
                                        type: boolean
                                      recursiveReadOnly:
                                        nullable: true
                                        type: string
                                      subPath:
                                        nullable: true
                                        type: string
                                      subPathExpr:
                                        nullable: true
                                        type: string
                                workingDir:
                                  nullable: true
                                  type: string
                          dnsConfig:
                            nullable: true
                            type: object
                            properties:
                              nameservers:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  type: string
                              options:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                    value:
                                      nullable: true
                                      type: string
                              searches:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  type: string
                          dnsPolicy:
                            nullable: true
                            type: string
                          enableServiceLinks:
                            nullable: true
                            type: boolean
                          ephemeralContainers:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: object
                          evictionResponders:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              required:
                              - name
                              - priority
                              type: object
                              properties:
                                name:
                                  type: string
                                priority:
                                  type: integer
                          hostAliases:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              required:
                              - ip
                              type: object
                              properties:
                                hostnames:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                                ip:
                                  type: string
                          hostIPC:
                            nullable: true
                            type: boolean
                          hostNetwork:
                            nullable: true
                            type: boolean
                          hostPID:
                            nullable: true
                            type: boolean
                          hostUsers:
                            nullable: true
                            type: boolean
                          hostname:
                            nullable: true
                            type: string
                          hostnameOverride:
                            nullable: true
                            type: string
                          imagePullSecrets:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  nullable: true
                                  type: string
                          initContainers:
                            maxItems: 16
                            nullable: true
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                args:
                                  maxItems: 1024
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                                command:
                                  maxItems: 1024
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                                env:
                                  maxItems: 256
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - name
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        nullable: true
                                        type: string
                                      valueFrom:
                                        nullable: true
                                        type: object
                                        properties:
                                          configMapKeyRef:
                                            nullable: true
                                            required:
                                            - key
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                nullable: true
                                                type: string
                                              optional:
                                                nullable: true
                                                type: boolean
                                          fieldRef:
                                            nullable: true
                                            required:
                                            - fieldPath
                                            type: object
                                            properties:
                                              apiVersion:
                                                nullable: true
                                                type: string
                                              fieldPath:
                                                type: string
                                          fileKeyRef:
                                            nullable: true
                                            required:
                                            - key
                                            - path
                                            - volumeName
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              optional:
                                                nullable: true
                                                type: boolean
                                              path:
                                                type: string
                                              volumeName:
                                                type: string
                                          resourceFieldRef:
                                            nullable: true
                                            required:
                                            - resource
                                            type: object
                                            properties:
                                              containerName:
                                                nullable: true
                                                type: string
                                              divisor:
                                                maxItems: 0
                                                maxProperties: 0
                                                maximum: 4611686018427387904
                                                minimum: 0
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                nullable: true
                                                pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              resource:
                                                type: string
                                          secretKeyRef:
                                            nullable: true
                                            required:
                                            - key
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                nullable: true
                                                type: string
                                              optional:
                                                nullable: true
                                                type: boolean
                                envFrom:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      configMapRef:
                                        nullable: true
                                        type: object
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                      prefix:
                                        nullable: true
                                        type: string
                                      secretRef:
                                        nullable: true
                                        type: object
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                image:
                                  nullable: true
                                  type: string
                                imagePullPolicy:
                                  nullable: true
                                  type: string
                                lifecycle:
                                  nullable: true
                                  type: object
                                  properties:
                                    postStart:
                                      nullable: true
                                      type: object
                                      properties:
                                        exec:
                                          nullable: true
                                          type: object
                                          properties:
                                            command:
                                              maxItems: 1024
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                        httpGet:
                                          nullable: true
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              nullable: true
                                              type: string
                                            httpHeaders:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - name
                                                - value
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              nullable: true
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            protocol:
                                              nullable: true
                                              type: string
                                            scheme:
                                              nullable: true
                                              type: string
                                        sleep:
                                          nullable: true
                                          required:
                                          - seconds
                                          type: object
                                          properties:
                                            seconds:
                                              type: integer
                                        tcpSocket:
                                          nullable: true
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              nullable: true
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                    preStop:
                                      nullable: true
                                      type: object
                                      properties:
                                        exec:
                                          nullable: true
                                          type: object
                                          properties:
                                            command:
                                              maxItems: 1024
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                        httpGet:
                                          nullable: true
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              nullable: true
                                              type: string
                                            httpHeaders:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - name
                                                - value
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              nullable: true
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            protocol:
                                              nullable: true
                                              type: string
                                            scheme:
                                              nullable: true
                                              type: string
                                        sleep:
                                          nullable: true
                                          required:
                                          - seconds
                                          type: object
                                          properties:
                                            seconds:
                                              type: integer
                                        tcpSocket:
                                          nullable: true
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              nullable: true
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                    stopSignal:
                                      nullable: true
                                      type: string
                                livenessProbe:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      nullable: true
                                      type: integer
                                    grpc:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          nullable: true
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          nullable: true
                                          type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    initialDelaySeconds:
                                      nullable: true
                                      type: integer
                                    periodSeconds:
                                      nullable: true
                                      type: integer
                                    successThreshold:
                                      nullable: true
                                      type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      nullable: true
                                      type: integer
                                    timeoutSeconds:
                                      nullable: true
                                      type: integer
                                name:
                                  type: string
                                ports:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - containerPort
                                    type: object
                                    properties:
                                      containerPort:
                                        type: integer
                                      hostIP:
                                        nullable: true
                                        type: string
                                      hostPort:
                                        nullable: true
                                        type: integer
                                      name:
                                        nullable: true
                                        type: string
                                      protocol:
                                        nullable: true
                                        type: string
                                readinessProbe:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      nullable: true
                                      type: integer
                                    grpc:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          nullable: true
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          nullable: true
                                          type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    initialDelaySeconds:
                                      nullable: true
                                      type: integer
                                    periodSeconds:
                                      nullable: true
                                      type: integer
                                    successThreshold:
                                      nullable: true
                                      type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      nullable: true
                                      type: integer
                                    timeoutSeconds:
                                      nullable: true
                                      type: integer
                                resizePolicy:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - resourceName
                                    - restartPolicy
                                    type: object
                                    properties:
                                      resourceName:
                                        type: string
                                      restartPolicy:
                                        type: string
                                resources:
                                  nullable: true
                                  type: object
                                  properties:
                                    claims:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - name
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          request:
                                            nullable: true
                                            type: string
                                    limits:
                                      additionalProperties:
                                        maxItems: 0
                                        maxProperties: 0
                                        maximum: 4611686018427387904
                                        minimum: 0
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      maxProperties: 16
                                      nullable: true
                                      type: object
                                    requests:
                                      additionalProperties:
                                        maxItems: 0
                                        maxProperties: 0
                                        maximum: 4611686018427387904
                                        minimum: 0
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      maxProperties: 16
                                      nullable: true
                                      type: object
                                restartPolicy:
                                  nullable: true
                                  type: string
                                restartPolicyRules:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - action
                                    type: object
                                    properties:
                                      action:
                                        type: string
                                      exitCodes:
                                        nullable: true
                                        required:
                                        - operator
                                        type: object
                                        properties:
                                          operator:
                                            type: string
                                          values:
                                            maxItems: 256
                                            nullable: true
                                            type: array
                                            items:
                                              type: integer
                                securityContext:
                                  nullable: true
                                  type: object
                                  properties:
                                    allowPrivilegeEscalation:
                                      nullable: true
                                      type: boolean
                                    appArmorProfile:
                                      nullable: true
                                      required:
                                      - type
                                      type: object
                                      properties:
                                        localhostProfile:
                                          nullable: true
                                          type: string
                                        type:
                                          type: string
                                    capabilities:
                                      nullable: true
                                      type: object
                                      properties:
                                        add:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        drop:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    privileged:
                                      nullable: true
                                      type: boolean
                                    procMount:
                                      nullable: true
                                      type: string
                                    readOnlyRootFilesystem:
                                      nullable: true
                                      type: boolean
                                    runAsGroup:
                                      nullable: true
                                      type: integer
                                    runAsNonRoot:
                                      nullable: true
                                      type: boolean
                                    runAsUser:
                                      nullable: true
                                      type: integer
                                    seLinuxOptions:
                                      nullable: true
                                      type: object
                                      properties:
                                        level:
                                          nullable: true
                                          type: string
                                        role:
                                          nullable: true
                                          type: string
                                        type:
                                          nullable: true
                                          type: string
                                        user:
                                          nullable: true
                                          type: string
                                    seccompProfile:
                                      nullable: true
                                      required:
                                      - type
                                      type: object
                                      properties:
                                        localhostProfile:
                                          nullable: true
                                          type: string
                                        type:
                                          type: string
                                    windowsOptions:
                                      nullable: true
                                      type: object
                                      properties:
                                        gmsaCredentialSpec:
                                          nullable: true
                                          type: string
                                        gmsaCredentialSpecName:
                                          nullable: true
                                          type: string
                                        hostProcess:
                                          nullable: true
                                          type: boolean
                                        runAsUserName:
                                          nullable: true
                                          type: string
                                startupProbe:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      nullable: true
                                      type: integer
                                    grpc:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          nullable: true
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          nullable: true
                                          type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    initialDelaySeconds:
                                      nullable: true
                                      type: integer
                                    periodSeconds:
                                      nullable: true
                                      type: integer
                                    successThreshold:
                                      nullable: true
                                      type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      nullable: true
                                      type: integer
                                    timeoutSeconds:
                                      nullable: true
                                      type: integer
                                stdin:
                                  nullable: true
                                  type: boolean
                                stdinOnce:
                                  nullable: true
                                  type: boolean
                                terminationMessagePath:
                                  nullable: true
                                  type: string
                                terminationMessagePolicy:
                                  nullable: true
                                  type: string
                                tty:
                                  nullable: true
                                  type: boolean
                                volumeDevices:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - devicePath
                                    - name
                                    type: object
                                    properties:
                                      devicePath:
                                        type: string
                                      name:
                                        type: string
                                volumeMounts:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - mountPath
                                    - name
                                    type: object
                                    properties:
                                      bindMountOptions:
                                        maxItems: 64
                                        nullable: true
                                        type: array
                                        items:
                                          type: string
                                      mountPath:
                                        type: string
                                      mountPropagation:
                                        nullable: true
                                        type: string
                                      name:
                                        type: string
                                      readOnly:
                                        nullable: true
                                        type: boolean
                                      recursiveReadOnly:
                                        nullable: true
                                        type: string
                                      subPath:
                                        nullable: true
                                        type: string
                                      subPathExpr:
                                        nullable: true
                                        type: string
                                workingDir:
                                  nullable: true
                                  type: string
                          nodeName:
                            nullable: true
                            type: string
                          nodeSelector:
                            additionalProperties:
                              type: string
                            maxProperties: 64
                            nullable: true
                            type: object
                          os:
                            nullable: true
                            required:
                            - name
                            type: object
                            properties:
                              name:
                                type: string
                          overhead:
                            additionalProperties:
                              maxItems: 0
                              maxProperties: 0
                              maximum: 4611686018427387904
                              minimum: 0
                              not:
                                enum:
                                - true
                                - false
                                - []
                                - {}
                              pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                              x-kubernetes-preserve-unknown-fields: true
                            maxProperties: 64
                            nullable: true
                            type: object
                          preemptionPolicy:
                            nullable: true
                            type: string
                          priority:
                            nullable: true
                            type: integer
                          priorityClassName:
                            nullable: true
                            type: string
                          readinessGates:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              required:
                              - conditionType
                              type: object
                              properties:
                                conditionType:
                                  type: string
                          resourceClaims:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                name:
                                  type: string
                                resourceClaimName:
                                  nullable: true
                                  type: string
                                resourceClaimTemplateName:
                                  nullable: true
                                  type: string
                          resources:
                            nullable: true
                            type: object
                            properties:
                              claims:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  required:
                                  - name
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    request:
                                      nullable: true
                                      type: string
                              limits:
                                additionalProperties:
                                  maxItems: 0
                                  maxProperties: 0
                                  maximum: 4611686018427387904
                                  minimum: 0
                                  not:
                                    enum:
                                    - true
                                    - false
                                    - []
                                    - {}
                                  pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                  x-kubernetes-preserve-unknown-fields: true
                                maxProperties: 16
                                nullable: true
                                type: object
                              requests:
                                additionalProperties:
                                  maxItems: 0
                                  maxProperties: 0
                                  maximum: 4611686018427387904
                                  minimum: 0
                                  not:
                                    enum:
                                    - true
                                    - false
                                    - []
                                    - {}
                                  pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                  x-kubernetes-preserve-unknown-fields: true
                                maxProperties: 16
                                nullable: true
                                type: object
                          restartPolicy:
                            nullable: true
                            type: string
                          runtimeClassName:
                            nullable: true
                            type: string
                          schedulerName:
                            nullable: true
                            type: string
                          schedulingGates:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                name:
                                  type: string
                          schedulingGroup:
                            nullable: true
                            type: object
                            properties:
                              podGroupName:
                                nullable: true
                                type: string
                          securityContext:
                            nullable: true
                            type: object
                            properties:
                              appArmorProfile:
                                nullable: true
                                required:
                                - type
                                type: object
                                properties:
                                  localhostProfile:
                                    nullable: true
                                    type: string
                                  type:
                                    type: string
                              fsGroup:
                                nullable: true
                                type: integer
                              fsGroupChangePolicy:
                                nullable: true
                                type: string
                              runAsGroup:
                                nullable: true
                                type: integer
                              runAsNonRoot:
                                nullable: true
                                type: boolean
                              runAsUser:
                                nullable: true
                                type: integer
                              seLinuxChangePolicy:
                                nullable: true
                                type: string
                              seLinuxOptions:
                                nullable: true
                                type: object
                                properties:
                                  level:
                                    nullable: true
                                    type: string
                                  role:
                                    nullable: true
                                    type: string
                                  type:
                                    nullable: true
                                    type: string
                                  user:
                                    nullable: true
                                    type: string
                              seccompProfile:
                                nullable: true
                                required:
                                - type
                                type: object
                                properties:
                                  localhostProfile:
                                    nullable: true
                                    type: string
                                  type:
                                    type: string
                              supplementalGroups:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  type: integer
                              supplementalGroupsPolicy:
                                nullable: true
                                type: string
                              sysctls:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  required:
                                  - name
                                  - value
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                              windowsOptions:
                                nullable: true
                                type: object
                                properties:
                                  gmsaCredentialSpec:
                                    nullable: true
                                    type: string
                                  gmsaCredentialSpecName:
                                    nullable: true
                                    type: string
                                  hostProcess:
                                    nullable: true
                                    type: boolean
                                  runAsUserName:
                                    nullable: true
                                    type: string
                          serviceAccount:
                            nullable: true
                            type: string
                          serviceAccountName:
                            nullable: true
                            type: string
                          setHostnameAsFQDN:
                            nullable: true
                            type: boolean
                          shareProcessNamespace:
                            nullable: true
                            type: boolean
                          subdomain:
                            nullable: true
                            type: string
                          terminationGracePeriodSeconds:
                            nullable: true
                            type: integer
                          tolerations:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: object
                              properties:
                                effect:
                                  nullable: true
                                  type: string
                                key:
                                  nullable: true
                                  type: string
                                operator:
                                  nullable: true
                                  type: string
                                tolerationSeconds:
                                  nullable: true
                                  type: integer
                                value:
                                  nullable: true
                                  type: string
                          topologySpreadConstraints:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              required:
                              - maxSkew
                              - topologyKey
                              - whenUnsatisfiable
                              type: object
                              properties:
                                labelSelector:
                                  nullable: true
                                  type: object
                                  properties:
                                    matchExpressions:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - key
                                        - operator
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            maxItems: 256
                                            nullable: true
                                            type: array
                                            items:
                                              type: string
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      maxProperties: 64
                                      nullable: true
                                      type: object
                                matchLabelKeys:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                                maxSkew:
                                  type: integer
                                minDomains:
                                  nullable: true
                                  type: integer
                                nodeAffinityPolicy:
                                  nullable: true
                                  type: string
                                nodeTaintsPolicy:
                                  nullable: true
                                  type: string
                                topologyKey:
                                  type: string
                                whenUnsatisfiable:
                                  type: string
                          volumes:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                awsElasticBlockStore:
                                  nullable: true
                                  required:
                                  - volumeID
                                  type: object
                                  properties:
                                    fsType:
                                      nullable: true
                                      type: string
                                    partition:
                                      nullable: true
                                      type: integer
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    volumeID:
                                      type: string
                                azureDisk:
                                  nullable: true
                                  required:
                                  - diskName
                                  - diskURI
                                  type: object
                                  properties:
                                    cachingMode:
                                      nullable: true
                                      type: string
                                    diskName:
                                      type: string
                                    diskURI:
                                      type: string
                                    fsType:
                                      nullable: true
                                      type: string
                                    kind:
                                      nullable: true
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                azureFile:
                                  nullable: true
                                  required:
                                  - secretName
                                  - shareName
                                  type: object
                                  properties:
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    secretName:
                                      type: string
                                    shareName:
                                      type: string
                                cephfs:
                                  nullable: true
                                  required:
                                  - monitors
                                  type: object
                                  properties:
                                    monitors:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                    path:
                                      nullable: true
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    secretFile:
                                      nullable: true
                                      type: string
                                    secretRef:
                                      nullable: true
                                      type: object
                                      properties:
                                        name:
                                          nullable: true
                                          type: string
                                    user:
                                      nullable: true
                                      type: string
                                cinder:
                                  nullable: true
                                  required:
                                  - volumeID
                                  type: object
                                  properties:
                                    fsType:
                                      nullable: true
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    secretRef:
                                      nullable: true
                                      type: object
                                      properties:
                                        name:
                                          nullable: true
                                          type: string
                                    volumeID:
                                      type: string
                                configMap:
                                  nullable: true
                                  type: object
                                  properties:
                                    defaultMode:
                                      nullable: true
                                      type: integer
                                    defaultUser:
                                      nullable: true
                                      type: integer
                                    items:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - key
                                        - path
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          mode:
                                            nullable: true
                                            type: integer
                                          path:
                                            type: string
                                          user:
                                            nullable: true
                                            type: integer
                                    name:
                                      nullable: true
                                      type: string
                                    optional:
                                      nullable: true
                                      type: boolean
                                csi:
                                  nullable: true
                                  required:
                                  - driver
                                  type: object
                                  properties:
                                    driver:
                                      type: string
                                    fsType:
                                      nullable: true
                                      type: string
                                    nodePublishSecretRef:
                                      nullable: true
                                      type: object
                                      properties:
                                        name:
                                          nullable: true
                                          type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    volumeAttributes:
                                      additionalProperties:
                                        type: string
                                      maxProperties: 64
                                      nullable: true
                                      type: object
                                downwardAPI:
                                  nullable: true
                                  type: object
                                  properties:
                                    defaultMode:
                                      nullable: true
                                      type: integer
                                    defaultUser:
                                      nullable: true
                                      type: integer
                                    items:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - path
                                        type: object
                                        properties:
                                          fieldRef:
                                            nullable: true
                                            required:
                                            - fieldPath
                                            type: object
                                            properties:
                                              apiVersion:
                                                nullable: true
                                                type: string
                                              fieldPath:
                                                type: string
                                          mode:
                                            nullable: true
                                            type: integer
                                          path:
                                            type: string
                                          resourceFieldRef:
                                            nullable: true
                                            required:
                                            - resource
                                            type: object
                                            properties:
                                              containerName:
                                                nullable: true
                                                type: string
                                              divisor:
                                                maxItems: 0
                                                maxProperties: 0
                                                maximum: 4611686018427387904
                                                minimum: 0
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                nullable: true
                                                pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              resource:
                                                type: string
                                          user:
                                            nullable: true
                                            type: integer
                                emptyDir:
                                  nullable: true
                                  type: object
                                  properties:
                                    medium:
                                      nullable: true
                                      type: string
                                    mode:
                                      nullable: true
                                      type: integer
                                    sizeLimit:
                                      maxItems: 0
                                      maxProperties: 0
                                      maximum: 4611686018427387904
                                      minimum: 0
                                      not:
                                        enum:
                                        - true
                                        - false
                                        - []
                                        - {}
                                      nullable: true
                                      pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                      x-kubernetes-preserve-unknown-fields: true
                                ephemeral:
                                  nullable: true
                                  type: object
                                  properties:
                                    volumeClaimTemplate:
                                      nullable: true
                                      required:
                                      - spec
                                      type: object
                                      properties:
                                        metadata:
                                          nullable: true
                                          type: object
                                          properties:
                                            annotations:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 256
                                              nullable: true
                                              type: object
                                            labels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 256
                                              nullable: true
                                              type: object
                                            creationTimestamp:
                                              maxLength: 253
                                              nullable: true
                                              type: string
                                            generateName:
                                              maxLength: 253
                                              nullable: true
                                              type: string
                                            name:
                                              maxLength: 253
                                              nullable: true
                                              type: string
                                            namespace:
                                              maxLength: 253
                                              nullable: true
                                              type: string
                                        spec:
                                          type: object
                                          properties:
                                            accessModes:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                type: string
                                            dataSource:
                                              nullable: true
                                              required:
                                              - kind
                                              - name
                                              type: object
                                              properties:
                                                apiGroup:
                                                  nullable: true
                                                  type: string
                                                kind:
                                                  type: string
                                                name:
                                                  type: string
                                            dataSourceRef:
                                              nullable: true
                                              required:
                                              - kind
                                              - name
                                              type: object
                                              properties:
                                                apiGroup:
                                                  nullable: true
                                                  type: string
                                                kind:
                                                  type: string
                                                name:
                                                  type: string
                                                namespace:
                                                  nullable: true
                                                  type: string
                                            resources:
                                              nullable: true
                                              type: object
                                              properties:
                                                limits:
                                                  additionalProperties:
                                                    maxItems: 0
                                                    maxProperties: 0
                                                    maximum: 4611686018427387904
                                                    minimum: 0
                                                    not:
                                                      enum:
                                                      - true
                                                      - false
                                                      - []
                                                      - {}
                                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  maxProperties: 16
                                                  nullable: true
                                                  type: object
                                                requests:
                                                  additionalProperties:
                                                    maxItems: 0
                                                    maxProperties: 0
                                                    maximum: 4611686018427387904
                                                    minimum: 0
                                                    not:
                                                      enum:
                                                      - true
                                                      - false
                                                      - []
                                                      - {}
                                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  maxProperties: 16
                                                  nullable: true
                                                  type: object
                                            selector:
                                              nullable: true
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  maxItems: 64
                                                  nullable: true
                                                  type: array
                                                  items:
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        maxItems: 256
                                                        nullable: true
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  maxProperties: 64
                                                  nullable: true
                                                  type: object
                                            storageClassName:
                                              nullable: true
                                              type: string
                                            volumeAttributesClassName:
                                              nullable: true
                                              type: string
                                            volumeMode:
                                              nullable: true
                                              type: string
                                            volumeName:
                                              nullable: true
                                              type: string
                                fc:
                                  nullable: true
                                  type: object
                                  properties:
                                    fsType:
                                      nullable: true
                                      type: string
                                    lun:
                                      nullable: true
                                      type: integer
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    targetWWNs:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    wwids:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                flexVolume:
                                  nullable: true
                                  required:
                                  - driver
                                  type: object
                                  properties:
                                    driver:
                                      type: string
                                    fsType:
                                      nullable: true
                                      type: string
                                    options:
                                      additionalProperties:
                                        type: string
                                      maxProperties: 64
                                      nullable: true
                                      type: object
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    secretRef:
                                      nullable: true
                                      type: object
                                      properties:
                                        name:
                                          nullable: true
                                          type: string
                                flocker:
                                  nullable: true
                                  type: object
                                  properties:
                                    datasetName:
                                      nullable: true
                                      type: string
                                    datasetUUID:
                                      nullable: true
                                      type: string
                                gcePersistentDisk:
                                  nullable: true
                                  required:
                                  - pdName
                                  type: object
                                  properties:
                                    fsType:
                                      nullable: true
                                      type: string
                                    partition:
                                      nullable: true
                                      type: integer
                                    pdName:
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                gitRepo:
                                  nullable: true
                                  required:
                                  - repository
                                  type: object
                                  properties:
                                    directory:
                                      nullable: true
                                      type: string
                                    repository:
                                      type: string
                                    revision:
                                      nullable: true
                                      type: string
                                glusterfs:
                                  nullable: true
                                  required:
                                  - endpoints
                                  - path
                                  type: object
                                  properties:
                                    endpoints:
                                      type: string
                                    path:
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                hostPath:
                                  nullable: true
                                  required:
                                  - path
                                  type: object
                                  properties:
                                    path:
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                image:
                                  nullable: true
                                  type: object
                                  properties:
                                    pullPolicy:
                                      nullable: true
                                      type: string
                                    reference:
                                      nullable: true
                                      type: string
                                iscsi:
                                  nullable: true
                                  required:
                                  - iqn
                                  - lun
                                  - targetPortal
                                  type: object
                                  properties:
                                    chapAuthDiscovery:
                                      nullable: true
                                      type: boolean
                                    chapAuthSession:
                                      nullable: true
                                      type: boolean
                                    fsType:
                                      nullable: true
                                      type: string
                                    initiatorName:
                                      nullable: true
                                      type: string
                                    iqn:
                                      type: string
                                    iscsiInterface:
                                      nullable: true
                                      type: string
                                    lun:
                                      type: integer
                                    portals:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    secretRef:
                                      nullable: true
                                      type: object
                                      properties:
                                        name:
                                          nullable: true
                                          type: string
                                    targetPortal:
                                      type: string
                                name:
                                  type: string
                                nfs:
                                  nullable: true
                                  required:
                                  - path
                                  - server
                                  type: object
                                  properties:
                                    path:
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    server:
                                      type: string
                                persistentVolumeClaim:
                                  nullable: true
                                  required:
                                  - claimName
                                  type: object
                                  properties:
                                    claimName:
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                photonPersistentDisk:
                                  nullable: true
                                  required:
                                  - pdID
                                  type: object
                                  properties:
                                    fsType:
                                      nullable: true
                                      type: string
                                    pdID:
                                      type: string
                                portworxVolume:
                                  nullable: true
                                  required:
                                  - volumeID
                                  type: object
                                  properties:
                                    fsType:
                                      nullable: true
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    volumeID:
                                      type: string
                                projected:
                                  nullable: true
                                  type: object
                                  properties:
                                    defaultMode:
                                      nullable: true
                                      type: integer
                                    defaultUser:
                                      nullable: true
                                      type: integer
                                    sources:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          clusterTrustBundle:
                                            nullable: true
                                            required:
                                            - path
                                            type: object
                                            properties:
                                              labelSelector:
                                                nullable: true
                                                type: object
                                                properties:
                                                  matchExpressions:
                                                    maxItems: 64
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      required:
                                                      - key
                                                      - operator
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          maxItems: 256
                                                          nullable: true
                                                          type: array
                                                          items:
                                                            type: string
                                                  matchLabels:
                                                    additionalProperties:
                                                      type: string
                                                    maxProperties: 64
                                                    nullable: true
                                                    type: object
                                              name:
                                                nullable: true
                                                type: string
                                              optional:
                                                nullable: true
                                                type: boolean
                                              path:
                                                type: string
                                              signerName:
                                                nullable: true
                                                type: string
                                              user:
                                                nullable: true
                                                type: integer
                                          configMap:
                                            nullable: true
                                            type: object
                                            properties:
                                              items:
                                                maxItems: 64
                                                nullable: true
                                                type: array
                                                items:
                                                  required:
                                                  - key
                                                  - path
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    mode:
                                                      nullable: true
                                                      type: integer
                                                    path:
                                                      type: string
                                                    user:
                                                      nullable: true
                                                      type: integer
                                              name:
                                                nullable: true
                                                type: string
                                              optional:
                                                nullable: true
                                                type: boolean
                                          downwardAPI:
                                            nullable: true
                                            type: object
                                            properties:
                                              items:
                                                maxItems: 64
                                                nullable: true
                                                type: array
                                                items:
                                                  required:
                                                  - path
                                                  type: object
                                                  properties:
                                                    fieldRef:
                                                      nullable: true
                                                      required:
                                                      - fieldPath
                                                      type: object
                                                      properties:
                                                        apiVersion:
                                                          nullable: true
                                                          type: string
                                                        fieldPath:
                                                          type: string
                                                    mode:
                                                      nullable: true
                                                      type: integer
                                                    path:
                                                      type: string
                                                    resourceFieldRef:
                                                      nullable: true
                                                      required:
                                                      - resource
                                                      type: object
                                                      properties:
                                                        containerName:
                                                          nullable: true
                                                          type: string
                                                        divisor:
                                                          maxItems: 0
                                                          maxProperties: 0
                                                          maximum: 4611686018427387904
                                                          minimum: 0
                                                          not:
                                                            enum:
                                                            - true
                                                            - false
                                                            - []
                                                            - {}
                                                          nullable: true
                                                          pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        resource:
                                                          type: string
                                                    user:
                                                      nullable: true
                                                      type: integer
                                          podCertificate:
                                            nullable: true
                                            required:
                                            - keyType
                                            - signerName
                                            type: object
                                            properties:
                                              certificateChainPath:
                                                nullable: true
                                                type: string
                                              credentialBundlePath:
                                                nullable: true
                                                type: string
                                              keyPath:
                                                nullable: true
                                                type: string
                                              keyType:
                                                type: string
                                              maxExpirationSeconds:
                                                nullable: true
                                                type: integer
                                              signerName:
                                                type: string
                                              user:
                                                nullable: true
                                                type: integer
                                              userAnnotations:
                                                additionalProperties:
                                                  type: string
                                                maxProperties: 64
                                                nullable: true
                                                type: object
                                          secret:
                                            nullable: true
                                            type: object
                                            properties:
                                              items:
                                                maxItems: 64
                                                nullable: true
                                                type: array
                                                items:
                                                  required:
                                                  - key
                                                  - path
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    mode:
                                                      nullable: true
                                                      type: integer
                                                    path:
                                                      type: string
                                                    user:
                                                      nullable: true
                                                      type: integer
                                              name:
                                                nullable: true
                                                type: string
                                              optional:
                                                nullable: true
                                                type: boolean
                                          serviceAccountToken:
                                            nullable: true
                                            required:
                                            - path
                                            type: object
                                            properties:
                                              audience:
                                                nullable: true
                                                type: string
                                              expirationSeconds:
                                                nullable: true
                                                type: integer
                                              path:
                                                type: string
                                              user:
                                                nullable: true
                                                type: integer
                                quobyte:
                                  nullable: true
                                  required:
                                  - registry
                                  - volume
                                  type: object
                                  properties:
                                    group:
                                      nullable: true
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    registry:
                                      type: string
                                    tenant:
                                      nullable: true
                                      type: string
                                    user:
                                      nullable: true
                                      type: string
                                    volume:
                                      type: string
                                rbd:
                                  nullable: true
                                  required:
                                  - image
                                  - monitors
                                  type: object
                                  properties:
                                    fsType:
                                      nullable: true
                                      type: string
                                    image:
                                      type: string
                                    keyring:
                                      nullable: true
                                      type: string
                                    monitors:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                    pool:
                                      nullable: true
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    secretRef:
                                      nullable: true
                                      type: object
                                      properties:
                                        name:
                                          nullable: true
                                          type: string
                                    user:
                                      nullable: true
                                      type: string
                                scaleIO:
                                  nullable: true
                                  required:
                                  - gateway
                                  - secretRef
                                  - system
                                  type: object
                                  properties:
                                    fsType:
                                      nullable: true
                                      type: string
                                    gateway:
                                      type: string
                                    protectionDomain:
                                      nullable: true
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    secretRef:
                                      type: object
                                      properties:
                                        name:
                                          nullable: true
                                          type: string
                                    sslEnabled:
                                      nullable: true
                                      type: boolean
                                    storageMode:
                                      nullable: true
                                      type: string
                                    storagePool:
                                      nullable: true
                                      type: string
                                    system:
                                      type: string
                                    volumeName:
                                      nullable: true
                                      type: string
                                secret:
                                  nullable: true
                                  type: object
                                  properties:
                                    defaultMode:
                                      nullable: true
                                      type: integer
                                    defaultUser:
                                      nullable: true
                                      type: integer
                                    items:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - key
                                        - path
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          mode:
                                            nullable: true
                                            type: integer
                                          path:
                                            type: string
                                          user:
                                            nullable: true
                                            type: integer
                                    optional:
                                      nullable: true
                                      type: boolean
                                    secretName:
                                      nullable: true
                                      type: string
                                storageos:
                                  nullable: true
                                  type: object
                                  properties:
                                    fsType:
                                      nullable: true
                                      type: string
                                    readOnly:
                                      nullable: true
                                      type: boolean
                                    secretRef:
                                      nullable: true
                                      type: object
                                      properties:
                                        name:
                                          nullable: true
                                          type: string
                                    volumeName:
                                      nullable: true
                                      type: string
                                    volumeNamespace:
                                      nullable: true
                                      type: string
                                vsphereVolume:
                                  nullable: true
                                  required:
                                  - volumePath
                                  type: object
                                  properties:
                                    fsType:
                                      nullable: true
                                      type: string
                                    storagePolicyID:
                                      nullable: true
                                      type: string
                                    storagePolicyName:
                                      nullable: true
                                      type: string
                                    volumePath:
                                      type: string
                  images:
                    maxItems: 256
                    type: array
                    description: The images that a job may choose with YARN_CONTAINER_RUNTIME_DOCKER_IMAGE. A `*` stands for
                      any text.
                    items:
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: must be an image reference with no white space, such as busybox:1.37
                        rule: self.matches('^[!-~]+$')
              localDirSize:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a byte)
                  rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') && quantity(self).compareTo(quantity('1Mi'))
                    >= 0
                description: 'The disk space for a Hadoop container''s files, logs and LOCAL_DIRS.


                  A container that uses more ends with exit status -109. Inherited, and unlimited by default.'
              resourceProfiles:
                additionalProperties:
                  description: The size of one container.
                  required:
                  - memory
                  type: object
                  properties:
                    memory:
                      description: Memory, such as 512Mi. It is both the request and the limit, and is rounded up to a whole
                        Mi.
                      maxLength: 32
                      x-kubernetes-validations:
                      - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a
                          byte)
                        rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') &&
                          quantity(self).compareTo(quantity('1Mi')) >= 0
                      type: string
                    vcores:
                      default: 1
                      description: Virtual cores. They become a CPU request, with no CPU limit.
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 1 to 1000000
                        rule: self >= 1 && self <= 1000000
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
                maxProperties: 64
                type: object
                description: Named sizes that Hadoop's masters may ask for. `minimum` and `maximum` are added. Inherited as
                  a whole.
              nodeManagers:
                description: 'Whether applications that come over Hadoop RPC run on [stock NodeManagers](node-managers.md),
                  where no image,

                  pod template or namespace applies.


                  With Fallback they do if no pod would fit, and with Preferred they get pods only if no NodeManager has space.

                  Inherited, and Never by default.'
                enum:
                - Never
                - Fallback
                - Preferred
                - Only
                type: string
              warmPods:
                description: 'Pods that are started ahead of time, so that Hadoop''s containers start in them at once.


                  They are built as `submissions` describes. This is for leaf queues.'
                required:
                - count
                - resources
                type: object
                properties:
                  count:
                    description: How many pods to keep ready, as far as the queue and the cluster have capacity to spare.
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 0 to 1000
                      rule: self >= 0 && self <= 1000
                  resources:
                    description: The size of each pod. A smaller container can use one too, and the pod is then shrunk in
                      place.
                    required:
                    - memory
                    type: object
                    properties:
                      memory:
                        description: Memory, such as 512Mi. It is both the request and the limit, and is rounded up to a whole
                          Mi.
                        maxLength: 32
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half
                            a byte)
                          rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$')
                            && quantity(self).compareTo(quantity('1Mi')) >= 0
                      vcores:
                        default: 1
                        description: Virtual cores. They become a CPU request, with no CPU limit.
                        type: integer
                        x-kubernetes-validations:
                        - message: must be a whole number from 1 to 1000000
                          rule: self >= 1 && self <= 1000000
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
            default: {}
          status:
            description: The usage of the queue and all those below it. A queue that has never been in force has only conditions.
            required:
            - observedGeneration
            type: object
            properties:
              path:
                type: string
                description: Its path in YARN.
              state:
                enum:
                - RUNNING
                - DRAINING
                - STOPPED
                type: string
                description: The queue's state. It is DRAINING if it takes no new applications but still has some.
              guarantee:
                description: The guarantee in force, given the cluster's capacity.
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
              maximum:
                description: The maximum in force.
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
                description: What its containers and its idle pods hold.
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
              labelCapacities:
                type: array
                description: The same three figures for each node label, if any queue has capacity under one.
                items:
                  description: A queue's part of the nodes that have one node label.
                  required:
                  - label
                  - guarantee
                  - maximum
                  - used
                  type: object
                  properties:
                    label:
                      description: The node label. It is empty for the nodes of all other labels, and of none.
                      type: string
                    guarantee:
                      description: The guarantee in force there.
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
                    maximum:
                      description: The maximum in force there.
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
                      description: What its containers hold there.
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
              usedByMasters:
                description: What its masters hold.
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
              pending:
                description: The resources that have been asked for and are not granted yet.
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
              pendingContainers:
                type: integer
                description: How many containers have been asked for and are not granted yet.
              waiting:
                type: array
                description: The five commonest reasons why containers wait.
                items:
                  description: The containers that wait for one reason.
                  required:
                  - reason
                  - containers
                  type: object
                  properties:
                    reason:
                      description: Why the containers wait.
                      type: string
                    containers:
                      description: How many containers wait for this reason.
                      type: integer
              applications:
                description: Its live applications.
                required:
                - running
                - accepted
                type: object
                properties:
                  running:
                    description: How many applications are RUNNING.
                    type: integer
                  accepted:
                    description: How many applications are ACCEPTED, and so wait for their turn or for their master.
                    type: integer
              warmPods:
                description: The warm pods of this queue itself. They are not counted in `used`.
                required:
                - ready
                - starting
                type: object
                properties:
                  ready:
                    description: How many pods are ready for a container.
                    type: integer
                  starting:
                    description: How many pods are still starting.
                    type: integer
                  message:
                    type: string
                    description: Why there are fewer pods than the spec asks for.
              inForce:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                description: The last valid spec, which stays in force while a newer one has a fault.
              observedGeneration:
                description: The generation of the spec that this status reflects.
                type: integer
              conditions:
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
                description: The condition Ready. It is false, and says why, while the spec is not in force or a deletion
                  waits.
                items:
                  description: A Kubernetes status condition.
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  type: object
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether the condition is true.
                      enum:
                      - 'True'
                      - 'False'
                      type: string
                    reason:
                      description: The reason for the status, in one word.
                      type: string
                    message:
                      type: string
                      description: If there is a fault, its cause and how to fix it.
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
        x-kubernetes-validations:
        - rule: self.metadata.name != 'root' || !has(self.spec.parent)
          message: cannot be set on root, which is the whole cluster
          fieldPath: .spec.parent
        - rule: self.metadata.name != 'root' || !has(self.spec.yarnName)
          message: cannot be set on root, which is the whole cluster
          fieldPath: .spec.yarnName
        - rule: self.metadata.name != 'root' || !has(self.spec.guarantee)
          message: cannot be set on root, which is the whole cluster
          fieldPath: .spec.guarantee
        - rule: self.metadata.name != 'root' || !has(self.spec.maximum)
          message: cannot be set on root, which is the whole cluster
          fieldPath: .spec.maximum
        - rule: self.metadata.name != 'root' || !has(self.spec.labelCapacities)
          message: cannot be set on root, which is the whole cluster
          fieldPath: .spec.labelCapacities
        - rule: self.metadata.name != 'root' || !has(self.spec.autoCreated)
          message: cannot be set on root, which is the whole cluster
          fieldPath: .spec.autoCreated
        - rule: self.metadata.name == 'root' || !has(self.spec.mappings)
          message: is for the whole cluster; set it on the YarnQueue named root
          fieldPath: .spec.mappings
        - rule: self.metadata.name == 'root' || !has(self.spec.mappingsOverride)
          message: is for the whole cluster; set it on the YarnQueue named root
          fieldPath: .spec.mappingsOverride
