# Build from the repository's root: docker build -f docker/Dockerfile -t mutarank .
FROM eclipse-temurin:17-jdk AS build
WORKDIR /source
COPY . .
RUN release/assemble /opt/mutarank

FROM eclipse-temurin:17-jre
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
