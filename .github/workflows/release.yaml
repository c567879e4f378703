# A tag such as v0.1.0 pushes the image and the chart to the registry in the variable REGISTRY, and makes a release.
name: release
on:
  push: {tags: ["v[0-9]+.[0-9]+.[0-9]+"]}
permissions: {contents: read}
jobs:
  test:
    uses: ./.github/workflows/test.yaml
  release:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions: {contents: write, packages: write}
    env:
      GH_TOKEN: ${{ github.token }}
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - name: Build the wheel and the chart
        run: |
          test -n "$REGISTRY" || { echo "Set the repository's variable REGISTRY to HOST/OWNER" >&2; exit 1; }
          make dist VERSION="${GITHUB_REF_NAME#v}" IMAGE="$REGISTRY/kubeyarn"
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Build and push the image
        env:
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
          LOGIN: ${{ vars.REGISTRY_USER || github.actor }}
        run: |
          docker login "${REGISTRY%%/*}" --username "$LOGIN" --password-stdin <<<"$PASSWORD"
          docker buildx build --platform linux/amd64,linux/arm64 --tag "$REGISTRY/kubeyarn:${GITHUB_REF_NAME#v}" --push .
      - name: Push the chart and make the release
        run: |
          "$(e2e/tools helm)" push dist/*.tgz "oci://$REGISTRY/charts"
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes "See CHANGELOG.md."
