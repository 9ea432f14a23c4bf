# Builds the workers with CUDA, and gives each a GPU. It needs NVIDIA's Container Toolkit.
services:
  worker:
    build: { context: .., dockerfile: docker/Dockerfile, target: cuda }
    command: >-
      run --bundle /work/model.bundle --bootstrap-servers kafka:19092 --roles worker
      --state-dir /state --host 0.0.0.0 --device gpu
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }
