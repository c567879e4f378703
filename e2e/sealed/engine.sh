# kind for a Debian machine with no Docker engine and no image registry. Sourced by e2e/cluster.
# The engine runs in a network namespace with no way out, and every image is built from packages.
sealed=$root/e2e/sealed state=$cache/sealed netns=kubeyarn
export DOCKER_HOST=unix:///run/$netns/docker.sock DOCKER_BUILDKIT=0
unset DOCKER_CONTEXT
enter=(nsenter "--net=/run/netns/$netns")
packages=(docker.io mmdebstrap busybox-static nftables iproute2)

require_sealable_machine() {
  local lacks=
  [ "$(id -u)" = 0 ] || lacks+=", root"
  grep -qsx ID=debian /etc/os-release || lacks+=", Debian"
  [ "$(uname -m)" = x86_64 ] || lacks+=", x86_64"
  [ -d /sys/fs/cgroup/cpuset ] || lacks+=", cgroup v1"
  [ -z "$lacks" ] || fail "THIS MACHINE CANNOT RUN KIND. No Docker engine answers: install Docker or start it." \
    "To run an engine of our own instead, this machine would need: ${lacks#, }."
}

install_packages() {
  [ "$(dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2>/dev/null | grep -cx installed)" != ${#packages[@]} ] ||
    return 0
  say "No Docker engine answers. Installing Debian's ${packages[*]} to run one sealed off from the network"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
}

# What a killed engine leaves behind would mislead the next one.
forget_engine() {
  ip netns del $netns 2>/dev/null || true
  rm -rf /run/$netns "$KUBECONFIG"
}

start_engine() {
  docker info >/dev/null 2>&1 && return
  install_packages
  forget_engine
  ip netns add $netns
  ip -n $netns link set lo up
  mkdir -p /run/$netns
  setsid "${enter[@]}" unshare --mount dockerd -H "$DOCKER_HOST" \
    --data-root "$state/docker" --exec-root /run/$netns --pidfile /run/$netns/dockerd.pid \
    --oom-score-adjust 0 --dns 127.0.0.1 \
    --add-runtime fewer-caps="$(cp "$sealed/runc-fewer-caps" "$state/" && echo "$state/runc-fewer-caps")" \
    --default-runtime fewer-caps >"$state/dockerd.log" 2>&1 </dev/null &
  for _ in $(seq 120); do docker info >/dev/null 2>&1 && return; sleep 0.5; done
  fail "the Docker engine did not start: see $state/dockerd.log"
}

stop_engine() {
  local pid
  # Only an engine that answers vouches for its pid file: after a kill the number may be anyone's.
  if docker info >/dev/null 2>&1; then
    pid=$(cat /run/$netns/dockerd.pid)
    kill "$pid"
    for _ in $(seq 60); do [ -e /run/$netns/dockerd.pid ] || break; sleep 0.5; done
  fi
  forget_engine
  rm -f "$state/chosen"
}

have_image() { docker image inspect "$1" >/dev/null 2>&1; }

# debian PACKAGES TARGET: a minimal root file system, from the machine's own package sources.
debian() {
  local sources=/etc/apt/sources.list.d/debian.sources
  [ -e $sources ] || sources=/etc/apt/sources.list
  mmdebstrap --quiet --variant=essential --include="$1" \
    --dpkgopt='path-exclude=/usr/share/locale/*' --dpkgopt='path-exclude=/usr/share/man/*/*' \
    "$(. /etc/os-release; echo "$VERSION_CODENAME")" "$2" $sources
}

# pack NAME TAG ENTRYPOINT PROGRAM...: one control-plane image, from programs and the libraries they link.
pack() {
  local dir=$work/images/$1 program lib
  mkdir -p "$dir/usr/local/bin" "$dir/tmp"
  for program in "${@:4}"; do
    cp -L "$program" "$dir/usr/local/bin/"
    for lib in /lib64/ld-linux-x86-64.so.2 $(ldd "$program" 2>/dev/null | grep -o '/[^ ]*' || true); do
      cp -L --parents "$lib" "$dir"
    done
  done
  python3 "$sealed/mkimage.py" "$dir" "localhost/k8s/$1:$2" "$node/kind/images/$1.tar" $3
}

pinned() { "$root/e2e/tools" --pinned "$1"; }

build_node_image() {
  local work node version program
  say "Building the node image"
  work=$(mktemp -d) node=$work/root version=$("$(pinned kubeadm)" version -o short)
  chmod 755 "$work"
  debian containerd,runc,containernetworking-plugins,iptables,ipset,iproute2,mount,procps,tini "$node"
  mkdir -p "$node"/kind/{images,patches}
  for program in kube-apiserver kube-controller-manager kube-scheduler; do
    pack $program "$version" $program "$(pinned $program)"
  done
  # Without these names nft lists "tcp" as 6, and kube-proxy's hourly full sync deletes every Service as a stranger.
  install -D -m 644 "$sealed/protocols" "$work/images/kube-proxy/etc/protocols"
  pack kube-proxy "$version" kube-proxy "$(pinned kube-proxy)" /usr/sbin/nft
  pack coredns local coredns "$(pinned coredns)"
  pack etcd local etcd "$(pinned etcd)"
  pack pause 1 "busybox sleep 2147483647" /bin/busybox
  # etcd 3.4 has no /livez or /readyz for kubeadm's probes.
  echo 'spec: {containers: [{name: etcd, livenessProbe: null, readinessProbe: null, startupProbe: null}]}' \
    >"$node/kind/patches/etcd.yaml"
  cp -L "$(pinned kubelet)" "$(pinned kubeadm)" "$(pinned kubectl)" "$(pinned kube-router)" "$sealed/node-init" "$node/usr/local/bin/"
  cp "$sealed/containerd.toml" "$node/etc/containerd/config.toml"
  echo "$version" >"$node/kind/version"
  tar -C "$node" -c . | docker import -c 'ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin' \
    -c 'ENTRYPOINT ["tini", "--", "node-init"]' - "$1" >/dev/null
  rm -rf "$work"
}

ensure_node_image() {
  local recipe=("$root/e2e/tools" "$sealed"/{containerd.toml,mkimage.py,node-init,protocols})
  node_image=localhost/kind-node:$(cat "${recipe[@]}" | sha256sum | cut -c-12)
  have_image "$node_image" || build_node_image "$node_image"
}

create_cluster() {
  ensure_node_image
  with_shared_folder "$sealed/kind.yaml" | inside kind create cluster --name $cluster --image "$node_image" --config -
  rm -rf "$cache/shared/log-store"
  mkdir -m 777 "$cache/shared/log-store"
  inside kubectl apply -f "$sealed/log-volume.yaml" >/dev/null
  local nodes
  nodes=$(inside kubectl get nodes -o jsonpath='{range .items[*]}{.status.addresses[0].address} {.metadata.name}\n{end}')
  sed "s/NODES/${nodes//'\n'/'\n        '}/" "$sealed/coredns.yaml" | inside kubectl replace -f - >/dev/null
  inside kubectl -n kube-system rollout restart deployment/coredns >/dev/null
  inside kubectl -n kube-system rollout status deployment/coredns --timeout 120s >/dev/null
}

# kube-router enforces NetworkPolicies on the workers. Benchmarks do without, since it takes CPU for each new pod.
enforce_policies() {
  local node flags=(--run-firewall --run-router=false --run-service-proxy=false --enable-cni=false --health-port=0)
  for node in $cluster-worker $cluster-worker2; do
    if [ "${KUBEYARN_POLICIES:-on}" = off ]; then
      docker exec "$node" sh -c '! pkill -x kube-router || kube-router --cleanup-config' >/dev/null 2>&1
    elif ! docker exec "$node" pgrep -x kube-router >/dev/null; then
      docker exec $cluster-control-plane cat /etc/kubernetes/admin.conf | docker exec -i "$node" sh -c 'cat >/kind/admin.conf'
      docker exec "$node" sysctl -q net.bridge.bridge-nf-call-iptables=1
      docker exec -d "$node" sh -c "kube-router ${flags[*]} --kubeconfig=/kind/admin.conf >/var/log/kube-router.log 2>&1"
    fi
  done
}

# ensure_base IMAGE PACKAGES
ensure_base() {
  have_image "$1" && return
  debian "$2" "$state/base.tar"
  docker import "$state/base.tar" "$1"
  rm "$state/base.tar"
}

# build_offline BASE IMAGE CONTEXT
build_offline() {
  # The legacy builder, the only one that Debian has, warns of itself on every run.
  docker build -q --network none --build-arg "BASE=$1" --build-arg PIP_NO_INDEX=1 -t "$2" "$3" \
    2> >(sed "/^DEPRECATED: The legacy builder/,/^$/d" >&2)
}

build_image() {
  local base=localhost/python:debian-slim wheels=$root/build/wheels python
  ensure_base $base python3,python3-venv,libstdc++6
  if [ ! -d "$wheels" ] || [ "$(find "$root/requirements" -newer "$wheels")" ]; then
    python=$(docker run --rm --network none $base /usr/bin/python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
    rm -rf "$wheels" "$wheels.part"
    pip download -q --only-binary :all: --python-version "$python" -d "$wheels.part" \
      -r "$root/requirements/operator.txt" -r "$root/requirements/build.txt"
    cp "$("$root/e2e/gssapi-wheels")"/*.whl "$wheels.part"
    mv "$wheels.part" "$wheels"
  fi
  build_offline $base $image "$root"
}

# The builder reads its whole context each time, so an unchanged recipe is not even begun.
build_spark_image() {
  local base=localhost/python-java:debian context=$state/spark recipe built wheel
  recipe=("$root"/examples/spark/{Dockerfile,requirements.txt,spark-defaults.conf})
  built=${spark_image%:*}:$(cat "${recipe[@]}" | sha256sum | cut -c-12)
  if ! have_image "$built"; then
    rm -rf "$context"
    mkdir -p "$context"
    cp "${recipe[@]}" "$context"
    pip wheel -q --no-deps -w "$context/wheels" -r "$context/requirements.txt" &
    wheel=$!
    ensure_base $base python3,python3-venv,openjdk-17-jre-headless,procps
    wait $wheel
    build_offline $base "$built" "$context"
    rm -rf "$context"
  fi
  docker tag "$built" $spark_image
}
