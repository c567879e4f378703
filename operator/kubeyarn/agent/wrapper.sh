# This is process 1 of `main`. It runs the launch script when the agent says so, and exits with that script's code.
# $1 has the agent's FIFOs. $2 is the termination message, where a note tells the operator why the container was ended.
# $3 is the process's grace period, if that is shorter than the pod's.
control=$1 message=$2 grace=$3
is_noted() { [[ $(<"$message") == kubeyarn-ending:* ]]; } 2>/dev/null
note() { is_noted || printf 'kubeyarn-ending: %s\n' "$1" >"$message"; }

trap 'note; exit 143' TERM
exec 3<"$control/commands" 4>"$control/events"
echo waiting >&4
read -r word rest <&3
if [ "$word" != start ]; then
  note "${rest:--1000 Its agent ended before it was started.}"
  exit 1
fi

# This prints what the agent finds in the log files. It must outlast a TERM to show the last lines.
(trap '' TERM; exec cat "$control/output") 3<&- 4>&- &
relay=$!
# Job control gives the script a process group of its own, and leaves it able to take INT and QUIT.
set -m
bash "$control/launch_container.sh" 3<&- 4>&- </dev/null &
group=$!
set +m
kill_later() { [ -z "$grace" ] || { sleep "$grace"; kill -KILL -- -$group; } 3<&- 4>&- >/dev/null 2>&1 & }
trap 'note; kill -TERM -- -$group; kill_later; woken=1' TERM
while read -r word rest; do
  if [ "$word" = end ]; then note "$rest"; else kill "-$word" -- -$group; fi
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
kill -KILL -- -$group 2>/dev/null
kill $listener 2>/dev/null
echo "exited $code" >&4
wait $relay
exit $code
