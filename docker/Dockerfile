# Build from the repository's root, with BuildKit:
#   docker build -f docker/Dockerfile -t mutarank .
#   docker build -f docker/Dockerfile -t mutarank:cuda --target cuda .
FROM eclipse-temurin:17-jdk AS build
WORKDIR /source
COPY . .
RUN release/assemble /opt/mutarank

# The version is the one that DJL's JNI library, in lib/pytorch-jni-*.jar, is built against.
FROM eclipse-temurin:17-jdk AS libtorch
ADD https://download.pytorch.org/libtorch/cu128/libtorch-cxx11-abi-shared-with-deps-2.7.1%2Bcu128.zip /libtorch.zip
WORKDIR /opt
# One process cannot mix two builds of cuDNN, so PyTorch shares the base image's with ONNX Runtime.
RUN jar xf /libtorch.zip libtorch/lib/ \
    && rm -f libtorch/lib/*.a libtorch/lib/libcudnn*
COPY release/link-libtorch /link-libtorch
RUN /link-libtorch /opt/libtorch

# There is no CUDA build of 1.21.1, the version for CPUs.
FROM build AS cuda-build
RUN ./mvnw --batch-mode --quiet --non-recursive dependency:copy \
      -Dartifact=com.microsoft.onnxruntime:onnxruntime_gpu:1.21.0 -DoutputDirectory=/opt/mutarank/lib/extra

FROM nvidia/cuda:12.8.1-cudnn-runtime-ubuntu24.04 AS cuda
# DJL counts GPUs through libcudart.so, a name that only CUDA's development packages have.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && ln -s /usr/local/cuda/lib64/libcudart.so.12 /usr/lib/libcudart.so \
    && test -e /usr/lib/libcudart.so \
    && useradd --uid 10001 --create-home mutarank \
    && install -d -o mutarank /state
COPY --from=eclipse-temurin:17-jre-noble /opt/java/openjdk /opt/java/openjdk
COPY --from=libtorch /opt/libtorch /opt/libtorch
COPY --from=cuda-build /opt/mutarank /opt/mutarank
ENV JAVA_HOME=/opt/java/openjdk \
    LANG=C.UTF-8 \
    PYTORCH_LIBRARY_PATH=/opt/libtorch/djl \
    PYTORCH_FLAVOR=cu128 \
    NVIDIA_TF32_OVERRIDE=0
# The build has no GPU, but it fails here if a library does not load.
RUN /opt/mutarank/mutarank doctor --device cpu && rm -rf /root/.djl.ai
USER 10001
WORKDIR /state
EXPOSE 8080
ENTRYPOINT ["/opt/mutarank/mutarank"]

# The last stage is the default.
FROM eclipse-temurin:17-jre AS cpu
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home mutarank \
    && install -d -o mutarank /state
COPY --from=build /opt/mutarank /opt/mutarank
USER 10001
WORKDIR /state
EXPOSE 8080
ENTRYPOINT ["/opt/mutarank/mutarank"]
