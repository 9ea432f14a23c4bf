groups:
  - name: mutarank
    rules:
      - alert: MutarankDown
        expr: up{job="mutarank"} == 0 or mutarank_ready == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A mutarank process or one of its models is down or not ready.
      - alert: MutarankModelFailing
        # One that serves for a moment between its failures is never down for long.
        expr: sum by (model, instance) (increase(mutarank_model_failures_total[15m])) > 3
        for: 0m
        labels: { severity: critical }
        annotations:
          summary: A model keeps failing and being started again; /models and the log say why.
      - alert: MutarankScoringStalled
        expr: max by (model, instance) (mutarank_scoring_stalled) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Inputs wait and are not scored; check the workers and the model's server.
      - alert: MutarankFallingBehind
        expr: max by (model, topic) (mutarank_consumer_lag) > 10000 and max by (model, topic) (deriv(mutarank_consumer_lag[5m])) >= 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Lag is high and not falling; for tasks, add workers.
      - alert: MutarankDeadLetters
        expr: sum by (model, cause) (increase(mutarank_dead_letters_total[15m])) > 0
        for: 0m
        labels: { severity: warning }
        annotations:
          summary: Records are going to the dead letters; mutarank dead-letters says why.
      - alert: MutarankLosingTransactions
        # One broker's death may cost each of a process's four threads a transaction.
        expr: sum by (model, instance) (increase(mutarank_transactions_lost_total[15m])) > 5
        for: 0m
        labels: { severity: warning }
        annotations:
          summary: Kafka keeps losing transactions, whose work is done again; check the brokers.
      - alert: MutarankConnectorFailing
        expr: sum by (model, connector) (rate(mutarank_connector_failures_total[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A connector cannot reach its peer; its work is kept.
      - alert: MutarankInputsDrifted
        expr: max by (model, model_version) (mutarank_drift_alarm{span="window"}) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Kill rates have moved, so the inputs have changed.
      - alert: MutarankAccuracyDropped
        expr: max by (model, model_version) (mutarank_accuracy_fell{span="total"}) == 1
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: The newest window's accuracy is clearly below the model's usual one.
