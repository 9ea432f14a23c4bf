apiVersion: v2
name: mutarank
description: Ranks a model's unlabeled inputs for labeling, on a Kafka cluster that you provide.
version: 0.1.0
appVersion: "0.1.0"
