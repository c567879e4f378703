# docs/how-to/operate.md says what to do about each.
groups:
  - name: kubeyarn
    rules:
      - alert: KubeyarnDown
        expr: absent(kubeyarn_applications_running)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "No kubeyarn operator is serving. Containers run on, but none is granted."}
      - alert: KubeyarnQueueStarved
        expr: >-
          sum by (queue) (kubeyarn_containers_pending) > 0
          unless sum by (queue) (increase(kubeyarn_containers_granted_total[15m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Containers wait in queue {{ $labels.queue }}, and none has been granted for 15 minutes."}
      - alert: KubeyarnApplicationsFailing
        expr: >-
          sum(increase(kubeyarn_applications_ended_total{outcome=~"failed|timed_out"}[30m])) >= 5
          and sum(increase(kubeyarn_applications_ended_total{outcome=~"failed|timed_out"}[30m]))
          > sum(increase(kubeyarn_applications_ended_total[30m])) / 2
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "More than half of the applications that ended in 30 minutes failed."}
      - alert: KubeyarnNodesUnusable
        expr: sum by (state) (kubeyarn_nodes{state=~"LOST|UNHEALTHY"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} nodes are {{ $labels.state }}."}
      - alert: KubeyarnHeartbeatsSlow
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(kubeyarn_rpc_duration_seconds_bucket{method="allocate"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "One allocate call in a hundred takes more than half a second."}
      - alert: KubeyarnLogsLost
        expr: sum(increase(kubeyarn_logs_lost_total[30m])) >= 10
        labels: {severity: warning}
        annotations: {summary: "Containers' output does not reach the log store."}
      - alert: KubeyarnHistoryDelayed
        expr: max(kubeyarn_history_delay_seconds) > 300
        labels: {severity: warning}
        annotations: {summary: "The history cannot be stored, and waits in the operator's memory."}
      - alert: KubeyarnTokenRenewalFailing
        expr: sum(kubeyarn_delegation_tokens{state="failing"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} delegation tokens cannot be renewed. Their jobs fail once they expire."}
