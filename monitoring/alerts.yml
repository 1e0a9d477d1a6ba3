# Prometheus alerts for the metrics of jmx-exporter.yml. docs/monitoring.md says what to do about each.
groups:
  - name: xshred
    rules:
      - alert: XshredTaskFailed
        expr: sum by (connector) (kafka_connect_tasks{state="failed"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "A task of {{ $labels.connector }} has failed."}
      - alert: XshredSinkStalled
        expr: |
          max by (connector) (
            xshred_sink_oldest_queued_seconds > 120
            or (increase(xshred_sink_retries_total[5m]) > 0 and increase(xshred_sink_batches_total[5m]) == 0)
          )
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.connector }} has documents to write, and commits none."}
      - alert: XshredSourceUnreachable
        expr: max by (connector) (xshred_source_unreachable_seconds) > 120
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.connector }} cannot read its database."}
      - alert: XshredSourceWaiting
        expr: max by (connector) (xshred_source_waiting_seconds) > 300
        labels: {severity: warning}
        annotations: {summary: "An open transaction holds {{ $labels.connector }} up."}
      - alert: XshredRejectionsRising
        expr: |
          max by (connector) (xshred_outstanding_rejections)
          > min by (connector) (min_over_time(xshred_outstanding_rejections[1h]))
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.connector }} has more rejected documents than earlier this hour."}
      - alert: XshredDrift
        expr: max by (connector) (xshred_new_unread_paths + xshred_stopped_columns) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The documents of {{ $labels.connector }} have a new unread path, or no longer fill a column."}
      - alert: XshredPossibleGap
        expr: |
          max by (connector) (xshred_possible_gaps)
          > min by (connector) (min_over_time(xshred_possible_gaps[1d]))
        labels: {severity: warning}
        annotations: {summary: "The topic of {{ $labels.connector }} may have lost records before they were read."}
