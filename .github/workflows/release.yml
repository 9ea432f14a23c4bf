# A tag such as v0.1.0 builds the archives, wheels, image and chart. The image goes to the
# repository's package registry, and the rest into a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  files:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Check that the tag is the version
        run: |
          test "$(./mutarank --version)" = "mutarank ${GITHUB_REF_NAME#v}"
          grep -Fx "version: ${GITHUB_REF_NAME#v}" helm/mutarank/Chart.yaml
      - name: Test
        run: ./mvnw --batch-mode --no-transfer-progress verify
      - name: Build the archives
        run: release/build
      - name: Build the wheels
        run: |
          for platform in linux-x86_64 linux-aarch64 osx-aarch64; do
            release/wheel full "$platform"
            release/wheel tables "$platform"
          done
      - name: Build the chart
        run: helm package helm/mutarank --destination target/release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/release
          compression-level: 0

  image:
    needs: files
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build and push the image
        env:
          TOKEN: ${{ github.token }}
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}
          docker build --file docker/Dockerfile --tag "$image" .
          docker run --rm "$image" demo --exit
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker push "$image"

  draft:
    needs: image
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
