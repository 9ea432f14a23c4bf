# Gives each worker a GPU. docker/work/cuda must hold DJL's PyTorch 2.7.1 native jar for CUDA.
services:
  worker:
    command: >-
      run --bundle /work/model.bundle --bootstrap-servers kafka:19092 --roles worker
      --state-dir /state --host 0.0.0.0 --device gpu
    volumes: ["./work/cuda:/opt/mutarank/lib/extra:ro"]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }
