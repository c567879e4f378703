# This is process 1 of `main`. It runs a launch script whenever the agent says so, and exits with the last one's code.
# $1 has the agent's FIFOs. $2 is the termination message, where a note tells the operator why the container was ended.
# $3 is the process's grace period, if that is shorter than the pod's.
control=$1 message=$2 grace=$3
container= data=  # The agent gives these if the pod may outlive its container: the id, and the folder to clean.
local_dir=  # The agent gives this if it serves Spark's blocks from there.
last=  # This container ran last, or was the pod's first and never ran.
code=1 relay= is_deleted=
shopt -s dotglob nullglob

is_noted() { local line; read -r line <"$message"; [[ $line == kubeyarn-end* ]]; } 2>/dev/null
note() { is_noted || printf 'kubeyarn-ending: %s\n' "$1" >"$message"; }
kill_later() { [ -z "$grace" ] || { sleep "$grace"; kill -KILL -- -$group; } 3<&- 4>&- >/dev/null 2>&1 & }

# Sets oom_kills to how many processes of `main` were killed for memory, or to nothing if the kernel does not say.
count_oom_kills() {
  local file name count
  oom_kills=
  for file in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
    while read -r name count; do [ "$name" != oom_kill ] || oom_kills=$count; done <"$file"
  done
} 2>/dev/null

# Only the pod's status can say that a container was killed for memory, and it says so only once `main` has ended.
may_be_oom() {
  local before=$oom_kills
  count_oom_kills
  if [ "$oom_kills" ]; then [ "$oom_kills" != "$before" ]; else [ "$code" != 0 ] && ! is_noted; fi
}

# Shared memory outlasts its process, and would count against the next container's limit.
count_shared_memory() {
  local files=(/dev/shm/*) segments=()
  mapfile segments </proc/sysvipc/shm
  shared_memory=$((${#files[@]} + ${#segments[@]}))
} 2>/dev/null

has_left_shared_memory() {
  local before=$shared_memory
  count_shared_memory
  [ $shared_memory -gt $before ]
}

# Every orphan becomes this process's child. So once it has no child but the relay, nothing of the container is left.
kill_orphans() {
  local round stat line parent is_clean
  for round in {1..100}; do
    is_clean=1
    for stat in /proc/[0-9]*/stat; do
      line=
      read -rd '' line <"$stat"
      [ "$line" ] || is_clean=  # It has just ended, and may have left a child that this round has missed.
      parent=${line##*) ? }
      if [ "${parent%% *}" = $$ ] && [ "${line%% *}" != "$relay" ]; then
        kill -KILL "${line%% *}"
        is_clean=
      fi
    done
    [ -z "$is_clean" ] || return 0
    sleep 0.01
  done
  return 1
} 2>/dev/null

# Removes all but the fetched files and Spark's blocks.
remove_files() {
  local path paths=()
  [ ! -L "$data/local" ] && [ ! -L "$data/local/filecache" ] || return 1
  [ -z "$local_dir" ] || [ "$(cd -P -- "$local_dir" && pwd)" = "$local_dir" ] || return 1
  for path in "$data"/* "$data"/local/* ${local_dir:+"$local_dir"/*}; do
    case $path in
      "$data/local" | "$data/local/filecache") ;;
      "$data/local/usercache" | "$local_dir"/blockmgr-*) [ "$local_dir" ] || paths+=("$path") ;;
      *) paths+=("$path") ;;
    esac
  done
  rm -rf -- "${paths[@]}" || { chmod -R u+rwx -- "${paths[@]}"; rm -rf -- "${paths[@]}"; }
} 2>/dev/null

run() {
  : >"$message"
  [ -z "$last" ] || echo "kubeyarn: $last has ended, and $container starts"
  last=$container
  # This prints what the agent finds in the log files. It must outlast a TERM to show the last lines.
  (trap '' TERM; exec cat "$control/output") 3<&- 4>&- &
  relay=$!
  # Job control gives the script a process group of its own, and leaves it able to take INT and QUIT.
  # Its two outputs are one stream, or its last lines could be stored after the line that marks the next start.
  set -m
  bash "$control/launch_container.sh" 3<&- 4>&- </dev/null 2>&1 &
  group=$!
  set +m
  trap 'note; kill -TERM -- -$group 2>/dev/null; kill_later; woken=1 is_deleted=1' TERM
  while read -r word rest; do
    if [ "$word" = why ]; then note "$rest"; else kill "-$word" -- -$group; fi
  done <&3 4>&- 2>/dev/null &
  listener=$!

  woken=1
  while [ "$woken" ]; do
    woken=
    wait $group 2>/dev/null
    code=$?
  done
  # When the container is being stopped, its other processes get time to clean up. KILL follows in any case.
  while is_noted && kill -0 -- -$group 2>/dev/null; do sleep 0.05; done
  { kill -KILL -- -$group $listener; wait $listener; } 2>/dev/null
  if [ "$is_deleted" ] || may_be_oom || { [ -s "$message" ] && ! is_noted; }; then data=; fi
  [ -z "$data" ] || { kill_orphans && ! has_left_shared_memory; } || data=
  echo "exited $code" >&4
  wait $relay
}

# Waits for another container if the pod is clean, and otherwise ends `main`.
outlive() {
  [ "$data" ] && remove_files && [ -z "$is_deleted" ] || exit $code
  echo "kubeyarn-ended: $container $code" >>"$message"
  trap 'note; exit 143' TERM
  [ -z "$is_deleted" ] || exit $code
  last=${last:-$container}
  echo idle >&4
}

trap 'note; exit 143' TERM
trap : PIPE  # If the agent has died, a word to it must not replace the container's exit code.
exec 3<"$control/commands" 4>"$control/events"
count_oom_kills
count_shared_memory
echo waiting >&4
# A signal that came too late for its container can still be among these commands.
while read -r word rest <&3; do
  case $word in
    keep) container=${rest%% *} data=${rest#* } ;;
    spare) local_dir=$rest ;;
    start) run; outlive; data= ;;
    end) : >"$message"; note "$rest"; code=1; outlive; data= ;;
    exit) exit $code ;;
  esac
done
note "-1000 Its agent ended before it was started."
exit $code
