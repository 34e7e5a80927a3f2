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

click() { xdotool mousemove --window "$window" "$1" "$2" sleep 0.5 click 1 sleep 0.5; }
press() { xdotool key "$1" sleep 0.5; }

# capture FILE [GEOMETRY]
capture() { import -window "$window" ${2:+-crop "$2" +repage} "$1"; }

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

# Waits until two pictures of the window, a second apart, are the same.
wait_until_still() { eventually "the window comes to rest" is_still; }
is_still() {
  capture "$scratch/earlier.png" && sleep 1 && capture "$scratch/later.png" &&
    [ "$(pixels_changed "$scratch/earlier.png" "$scratch/later.png")" -eq 0 ]
}

pixels_changed() {
  convert "$1" "$2" -compose difference -composite -threshold 4% -precision 10 -format '%[fx:round(mean*w*h)]' info:
}
