# Written by `make generate`; change the models instead.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yarncontainers.kubeyarn.io
spec:
  group: kubeyarn.io
  scope: Namespaced
  names:
    kind: YarnContainer
    plural: yarncontainers
    singular: yarncontainer
    shortNames:
    - ycon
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
      jsonPath: .status.containerId
    - name: Application
      type: string
      jsonPath: .spec.application
    - name: State
      type: string
      jsonPath: .status.state
    - name: Exit
      type: integer
      jsonPath: .status.exitStatus
    - name: Node
      type: string
      jsonPath: .status.node
    - name: Pod
      type: string
      jsonPath: .status.pod
      priority: 1
    - name: Diagnostics
      type: string
      jsonPath: .status.diagnostics
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    selectableFields:
    - jsonPath: .spec.application
    - jsonPath: .status.state
    - jsonPath: .status.retired
    - jsonPath: .status.node
    schema:
      openAPIV3Schema:
        type: object
        description: One container of an application. Deleting it releases it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A request for one container, and what to run in it. Changing its memory or vcores resizes it in place.
            required:
            - resources
            - application
            type: object
            x-kubernetes-validations:
            - fieldPath: .stop
              message: cannot be taken back; delete the YarnContainer and apply it again
              rule: self.stop || !oldSelf.stop
            - fieldPath: .command
              message: must name a program, such as [sh, -c, "echo hello"]
              rule: has(self.command) || has(self.grant) || has(self.master)
            - fieldPath: .resources
              message: is for its master to change, over RPC
              rule: '!has(self.grant) || (has(self.resources) ? has(oldSelf.resources) && self.resources == oldSelf.resources
                : !(has(oldSelf.resources)))'
            - fieldPath: .command
              message: cannot be changed; delete the YarnContainer and apply it again
              rule: 'has(self.command) ? has(oldSelf.command) && self.command == oldSelf.command : !(has(oldSelf.command))'
            - fieldPath: .image
              message: cannot be changed; delete the YarnContainer and apply it again
              rule: 'has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !(has(oldSelf.image))'
            - fieldPath: .env
              message: cannot be changed; delete the YarnContainer and apply it again
              rule: 'has(self.env) ? has(oldSelf.env) && self.env == oldSelf.env : !(has(oldSelf.env))'
            - fieldPath: .placement
              message: cannot be changed; delete the YarnContainer and apply it again
              rule: 'has(self.placement) ? has(oldSelf.placement) && self.placement == oldSelf.placement : !(has(oldSelf.placement))'
            - fieldPath: .application
              message: cannot be changed; delete the YarnContainer and apply it again
              rule: 'has(self.application) ? has(oldSelf.application) && self.application == oldSelf.application : !(has(oldSelf.application))'
            - fieldPath: .attempt
              message: cannot be changed; delete the YarnContainer and apply it again
              rule: 'has(self.attempt) ? has(oldSelf.attempt) && self.attempt == oldSelf.attempt : !(has(oldSelf.attempt))'
            - fieldPath: .priority
              message: cannot be changed; delete the YarnContainer and apply it again
              rule: 'has(self.priority) ? has(oldSelf.priority) && self.priority == oldSelf.priority : !(has(oldSelf.priority))'
            - fieldPath: .master
              message: cannot be changed; delete the YarnContainer and apply it again
              rule: 'has(self.master) ? has(oldSelf.master) && self.master == oldSelf.master : !(has(oldSelf.master))'
            - fieldPath: .member
              message: cannot be changed; delete the YarnContainer and apply it again
              rule: 'has(self.member) ? has(oldSelf.member) && self.member == oldSelf.member : !(has(oldSelf.member))'
            - fieldPath: .grant
              message: cannot be changed; delete the YarnContainer and apply it again
              rule: 'has(self.grant) ? has(oldSelf.grant) && self.grant == oldSelf.grant : !(has(oldSelf.grant))'
            properties:
              resources:
                description: The container's size. The queue is charged this, plus the pod template's sidecars.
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
                    - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a byte)
                      rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') && quantity(self).compareTo(quantity('1Mi'))
                        >= 0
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
              command:
                maxItems: 1024
                type: array
                x-kubernetes-validations:
                - message: must name a program, such as [sh, -c, "echo hello"]
                  rule: size(self) > 0 && self[0] != ''
                description: The program and its arguments. They are passed exactly as written, with no shell and no $(NAME)
                  expansion.
                items:
                  maxLength: 131071
                  pattern: ^[^\x00]*$
                  type: string
              image:
                maxLength: 512
                type: string
                x-kubernetes-validations:
                - message: must be an image reference with no white space, such as busybox:1.37
                  rule: self.matches('^[!-~]+$')
                description: The container image. If unset, the application's image is used, or else the queue's.
              env:
                maxItems: 256
                type: array
                description: Environment variables.
                items:
                  description: An environment variable.
                  required:
                  - name
                  type: object
                  properties:
                    name:
                      description: The variable's name.
                      maxLength: 256
                      type: string
                      x-kubernetes-validations:
                      - message: must be printable ASCII with no '='
                        rule: self.matches('^[ -<>-~]+$')
                      - message: is set by kubeyarn for every container; choose another name
                        rule: '!(self in [''CONTAINER_ID'', ''APPLICATION_ID'', ''APPLICATION_ATTEMPT_ID'', ''MAX_APP_ATTEMPTS'',
                          ''NM_HOST'']) && !self.startsWith(''KUBEYARN_'')'
                    value:
                      default: ''
                      description: Its value, exactly as written. For a secret, use `valueFrom` on `main` in the pod template.
                      maxLength: 131071
                      pattern: ^[^\x00]*$
                      type: string
              placement:
                description: Where the container should run. If unset, it may run anywhere.
                type: object
                x-kubernetes-validations:
                - message: needs hosts or racks, or else a node label or exclusions; leave it out to run anywhere
                  rule: has(self.hosts) || has(self.racks) || self.relaxLocality && (has(self.nodeLabel) || has(self.excludeHosts)
                    || has(self.excludeRacks))
                properties:
                  hosts:
                    maxItems: 256
                    minItems: 1
                    type: array
                    description: The names of the nodes to run on.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                  racks:
                    maxItems: 256
                    minItems: 1
                    type: array
                    description: The racks to run in. A node's rack is the value of its label topology.kubernetes.io/zone.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                  relaxLocality:
                    default: true
                    description: If true, the hosts and racks are only a preference. If false, the container runs nowhere
                      else.
                    type: boolean
                  excludeHosts:
                    maxItems: 256
                    minItems: 1
                    type: array
                    description: The nodes never to run on.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                  excludeRacks:
                    maxItems: 256
                    minItems: 1
                    type: array
                    description: The racks never to run in.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                  nodeLabel:
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                      rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                    description: 'The container runs only on nodes whose label kubeyarn.io/node-label has this value.


                      An empty value means the nodes that do not have the label. If unset, the application''s node label applies.'
              application:
                description: 'The name of a YarnApplication in the same namespace.


                  The container is pinned to the object that has this name when the operator first sees it.'
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                  rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
              attempt:
                type: integer
                x-kubernetes-validations:
                - message: must be a whole number from 1 to 2147483647
                  rule: self >= 1 && self <= 2147483647
                description: The attempt that asks for the container. Any but the current one is refused. If unset, it is
                  the current one.
              priority:
                default: 0
                description: Within an application, the request with the smaller number is served first.
                maximum: 2147483647
                minimum: 0
                type: integer
              stop:
                default: false
                description: Set it to stop the container, with exit status -105. It cannot be taken back.
                type: boolean
              master:
                type: boolean
                description: The operator sets this on an attempt's master. A container that is applied by hand with it is
                  refused.
              member:
                description: The operator sets this on a group's member. A container that is applied by hand with it is refused.
                required:
                - group
                - index
                - retry
                - failures
                type: object
                properties:
                  group:
                    description: The group's name.
                    maxLength: 63
                    type: string
                  index:
                    description: The member's index in the group.
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  retry:
                    description: How many runs of this index came before this one.
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  failures:
                    description: How many of those earlier runs count towards the group's `retries`.
                    maximum: 2147483647
                    minimum: 0
                    type: integer
              grant:
                description: The operator sets this if a master asked over RPC. A container that is applied by hand with it
                  is refused.
                required:
                - priority
                - allocationRequestId
                type: object
                properties:
                  priority:
                    description: The priority of the ask.
                    type: integer
                  allocationRequestId:
                    description: The allocation request id of the ask.
                    type: integer
          status:
            description: The state of the container, as the operator last stored it.
            required:
            - state
            - exitStatus
            - conditions
            type: object
            x-kubernetes-validations:
            - message: a container ends only once
              rule: oldSelf.state != 'COMPLETE' || self.state == 'COMPLETE' && self.exitStatus == oldSelf.exitStatus
            properties:
              state:
                description: It is NEW until some part of its pod runs, then RUNNING, and then COMPLETE.
                enum:
                - NEW
                - RUNNING
                - COMPLETE
                type: string
              exitStatus:
                description: The process's exit code, or one of YARN's negative statuses. It is -1000 until the state is COMPLETE.
                type: integer
              diagnostics:
                description: Why the container waits or how it ended. If it failed, this includes the end of its output.
                type: string
              containerId:
                type: string
                description: YARN's id of the container, once it is granted.
              applicationUid:
                type: string
                description: The UID of the YarnApplication that it is pinned to.
              attempt:
                type: integer
                description: The attempt that it was asked for in.
              resources:
                description: Its size, once it is granted.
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
              version:
                type: integer
                description: How often it has been resized.
              resize:
                description: A change of size that is not done yet, or that was refused.
                required:
                - resources
                - state
                type: object
                properties:
                  resources:
                    description: The size that was asked for.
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
                  state:
                    description: 'Whether the resize waits for capacity in the queue, is in progress on the node, or was refused.


                      After a refusal the container keeps its size.'
                    enum:
                    - Waiting
                    - InProgress
                    - Refused
                    type: string
                  message:
                    description: Why the resize waits or was refused.
                    type: string
              fallback:
                description: The size that it shrinks back to, unless its Hadoop master confirms the growth with its agent.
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
              preemptionTime:
                format: date-time
                type: string
                description: A warning that it will be preempted at this time, unless capacity comes free in another way.
              charged:
                description: What its queue is charged for it, sidecars included.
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
              pod:
                type: string
                description: The name of its pod.
              podUid:
                type: string
                description: The UID of its pod. A pod that is recorded here is never created again.
              firstContainerInPod:
                type: string
                description: The id of the first container that had its pod, if that was another.
              servesShuffle:
                type: boolean
                description: True if its agent runs Spark's shuffle service, for which its pod may stay after the container
                  has ended.
              node:
                type: string
                description: Its node, or the NodeId of a stock NodeManager. It is shown once the container has started or
                  has to wait.
              host:
                type: string
                description: The address of its pod, or of its NodeManager.
              nodeId:
                type: string
                description: The host and port of its agent or its NodeManager, if Hadoop's protocol launches it.
              stopping:
                description: Why its pod is being stopped.
                required:
                - exitStatus
                - diagnostics
                type: object
                properties:
                  exitStatus:
                    description: The exit status that the container will end with.
                    type: integer
                  diagnostics:
                    description: Why the container is being stopped.
                    type: string
              grantTime:
                format: date-time
                type: string
                description: When it was granted, which gave it its id and charged its queue.
              earlierUsage:
                description: What it used before it was last resized.
                required:
                - until
                - resourceSeconds
                type: object
                properties:
                  until:
                    description: When its charge last changed.
                    format: date-time
                    type: string
                  resourceSeconds:
                    additionalProperties:
                      type: integer
                    description: The amount of each resource times the seconds for which it was held. Memory is in MiB.
                    type: object
              startTime:
                format: date-time
                type: string
                description: When its process started.
              finishTime:
                format: date-time
                type: string
                description: When it ended.
              endingNumber:
                type: integer
                description: Its place among the endings of its application's containers.
              retired:
                type: boolean
                description: True once it has ended and left the operator's memory. Its pod is then deleted.
              observedGeneration:
                description: The generation of the spec that this status reflects.
                type: integer
              conditions:
                description: The conditions Allocated, Running and Finished.
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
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
        required:
        - spec
