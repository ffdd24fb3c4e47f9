# shellcheck shell=bash
# For tests of pages, which are opened from a file in headless Chromium and driven through WebDriver. It needs
# cli.sh and library.sh.

# call PATH JSON: prints the answer's value.
call() {
    curl -sS --fail-with-body --noproxy '*' --data-binary "$2" "$driver$1" | jq -r .value
}

start_browser() {
    needs_programs chromedriver
    chromedriver --port=0 >driver.log 2>&1 &
    driver_pid=$!
    trap 'curl -s --noproxy "*" -X DELETE "$driver" >/dev/null; kill $driver_pid' EXIT
    until_true grep -qs 'successfully on port' driver.log
    driver=http://127.0.0.1:$(grep -oP 'successfully on port \K[0-9]+' driver.log)/session
    local flags=(--headless --disable-{gpu,quic,background-networking,component-update,sync} --no-first-run --remote-debugging-pipe
        '--window-size=1280,800' "--user-data-dir=$PWD/profile")
    ((EUID != 0)) || flags+=(--no-sandbox)
    driver+=/$(call '' "$(jq -n '{capabilities: {alwaysMatch: {"goog:chromeOptions": {args: $ARGS.positional},
        "goog:loggingPrefs": {browser: "SEVERE"}}}}' --args -- "${flags[@]}")" | jq -r .sessionId)
}

# open_page FOLDER [FRAGMENT]
open_page() {
    call /url '{"url": "about:blank"}' >/dev/null
    call /url "{\"url\": \"file://$PWD/$1/index.html${2:-}\"}" >/dev/null
}

# The value of a JavaScript expression, in which el(id) is an element.
page() {
    call /execute/sync "$(jq -n --arg code "const el = (id) => document.getElementById(id); return $1" '{script: $code, args: []}')"
}

text_of() {
    page "el('$1').textContent"
}

# Each character is a key. The argument is the inside of a JSON string.
press() {
    call /actions "$(jq '{actions: [{type: "key", id: "keys",
        actions: split("") | map({type: ("keyDown", "keyUp"), value: .})}]}' <<<"\"$1\"")" >/dev/null
}

click() {
    call "/element/$(call /element "{\"using\": \"css selector\", \"value\": \"$1\"}" | jq -r '.[]')/click" '{}' >/dev/null
}

# is JAVASCRIPT VALUE
is() {
    [[ $(page "$1") == "$2" ]]
}

# set_width PIXELS
set_width() {
    call /goog/cdp/execute "{\"cmd\": \"Emulation.setDeviceMetricsOverride\",
        \"params\": {\"width\": $1, \"height\": 800, \"deviceScaleFactor\": 1, \"mobile\": false}}" >/dev/null
}

# Nothing on the page sticks out at the right.
fits_the_window() {
    same "$(page "[...document.querySelectorAll('body *')].filter((e) => e.getBoundingClientRect().right > innerWidth).length")" 0
}
