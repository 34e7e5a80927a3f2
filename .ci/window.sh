# shellcheck shell=bash disable=SC2154
# Drives the editor's window under X11. Source it with `blastlab` set to the program's path.

scratch=$(mktemp -d)
editor=
trap '[ -z "$editor" ] || kill "$editor" 2>/dev/null; rm -rf "$scratch"' EXIT

fail() {
  echo "error: $*" >&2
  exit 1
}

# open_editor WIDTH HEIGHT [PATH]: starts the editor with no remembered settings.
open_editor() {
  env -u WAYLAND_DISPLAY XDG_DATA_HOME="$(mktemp -d -p "$scratch")" "$blastlab" "${@:3}" &
  editor=$!
  window=$(timeout 60 xdotool search --sync --onlyvisible --name Blastlab) || fail "no window appeared"
  # With no window manager, keys are dropped until the window is given the focus.
  xdotool windowmove "$window" 0 0 windowsize --sync "$window" "$1" "$2" windowfocus --sync "$window"
}

close_editor() {
  kill "$editor"
  wait "$editor" || true
  editor=
}

# Lets the editor finish with one event before the next comes. On a busy machine a frame can take seconds,
# so this waits until none of the editor's threads wants the processor, for up to about a minute.
pause() {
  sleep 0.3
  local idle_samples=0
  for _ in $(seq 1000); do
    if grep -qs '^State:.R' "/proc/$editor"/task/*/status; then
      idle_samples=0
    else
      idle_samples=$((idle_samples + 1))
    fi
    [ $idle_samples -lt 3 ] || return 0
    sleep 0.05
  done
}

# These take X and Y in the window's pixels.
point_at() { xdotool mousemove --window "$window" "$1" "$2" && pause; }
click() { point_at "$1" "$2" && xdotool click 1 && pause; }
right_click() { point_at "$1" "$2" && xdotool click 3 && pause; }

press() { xdotool key "$1" && pause; }

# enter TEXT: replaces the text of the field that has the keyboard, and confirms it.
enter() {
  press ctrl+a
  xdotool type "$1" && pause
  press Return
}

# fill X Y TEXT: enters the text in the field at that place.
fill() { click "$1" "$2" && enter "$3"; }

# capture FILE [GEOMETRY]
capture() { import -window "$window" ${2:+-crop "$2" +repage} "$1"; }

# illustrate FILE [GEOMETRY]: captures the window at rest for the manual, with few colours so that the file is small.
illustrate() {
  point_at 850 10 # an empty part of the menu bar, so that no tooltip shows
  wait_until_still
  capture "$scratch/illustration.png" "${2:-}"
  convert "$scratch/illustration.png" -strip -dither None -colors 255 "PNG8:$1"
}

# eventually WHAT COMMAND...: software rendering is slow, so checks are repeated for a while.
eventually() {
  for _ in $(seq 60); do
    if "${@:2}"; then
      echo "ok: $1"
      return
    fi
    sleep 1
  done
  fail "never true: $1"
}

# Waits until two pictures of the window, at least a second apart, are the same.
wait_until_still() { eventually "the window comes to rest" is_still; }
is_still() {
  capture "$scratch/earlier.png" && pause && sleep 1 && capture "$scratch/later.png" &&
    [ "$(pixels_changed "$scratch/earlier.png" "$scratch/later.png")" -eq 0 ]
}

pixels_changed() {
  convert "$1" "$2" -compose difference -composite -threshold 4% -precision 10 -format '%[fx:round(mean*w*h)]' info:
}
