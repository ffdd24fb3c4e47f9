# shellcheck shell=bash disable=SC2154 # $werender comes from cli.sh
# For tests of the commands that work on libraries: small wallpapers, and ways to run regress on them.

# wallpaper FOLDER [COLOUR] [EFFECT...]: a backdrop, and a "Box" of that colour with those effects. It is 96x64.
# The effects are "stripes", "drift", which moves, "blur", and "plain", which does nothing.
wallpaper() {
    local effects='' effect
    mkdir -p -- "$1"/{effects,materials,shaders}
    local -A bodies=(
        [stripes]='gl_FragColor = vec4(at(0.0).rgb * step(0.5, frac(v_TexCoord.x * 8.0)), 1.0);'
        [drift]='gl_FragColor = vec4(at(0.0).rgb + step(v_TexCoord.y, g_Time / 12.0) * 0.25, 1.0);'
        [blur]='gl_FragColor = (at(-1.0) + at(0.0) * 2.0 + at(1.0)) / 4.0;'
        [plain]='gl_FragColor = at(0.0);'
    )
    for effect in "${@:3}"; do
        effects+="${effects:+,}{\"file\": \"effects/$effect.json\"}"
        echo "{\"passes\": [{\"material\": \"materials/$effect.json\"}]}" >"$1/effects/$effect.json"
        echo "{\"passes\": [{\"shader\": \"$effect\", \"blending\": \"normal\"}]}" >"$1/materials/$effect.json"
        echo 'attribute vec3 a_Position; attribute vec2 a_TexCoord; varying vec2 v_TexCoord;
            uniform mat4 g_ModelViewProjectionMatrix;
            void main() { gl_Position = mul(vec4(a_Position, 1.0), g_ModelViewProjectionMatrix); v_TexCoord = a_TexCoord; }' >"$1/shaders/$effect.vert"
        echo "varying vec2 v_TexCoord; uniform sampler2D g_Texture0; uniform float g_Time;
            vec4 at(float x) { return texSample2D(g_Texture0, v_TexCoord + vec2(x / 48.0, 0.0)); }
            void main() { ${bodies[$effect]:-broken} }" >"$1/shaders/$effect.frag"
    done
    local solid='"image": "models/util/solidlayer.json", "origin": "48 32 0"'
    echo "{\"general\": {\"orthogonalprojection\": {\"width\": 96, \"height\": 64}, \"bloom\": false}, \"objects\": [
        {\"id\": 1, \"name\": \"Backdrop\", $solid, \"size\": \"96 64\", \"color\": \"0.2 0.2 0.4\"},
        {\"id\": 2, \"name\": \"Box\", $solid, \"size\": \"48 32\", \"color\": \"${2:-0.6 0.4 0}\", \"effects\": [$effects]}]}" >"$1/scene.json"
}

# edit FILE JQ-ARGUMENT...
edit() {
    local edited
    edited=$(jq "${@:2}" "$1") && echo "$edited" >"$1"
}

# ends CODE ARGUMENT...: werender ends with that code. What it printed is in ./out.
ends() {
    local status=0
    "$werender" "${@:2}" >out 2>&1 || status=$?
    same "$status" "$1" || { cat out && return 1; }
}

# regress CODE OPTION...: checks ./library against ./golden, into ./report.
regress() {
    ends "$1" regress library --golden golden --report report --size native "${@:2}"
}

# Such as "a=new b=identical".
statuses() {
    jq -r '[.scenes[] | "\(.name)=\(.status)"] | sort | join(" ")' report/report.json
}

# of NAME JQ-FILTER: a fact from that scene's row.
of() {
    jq -r --arg name "$1" ".scenes[] | select(.name == \$name) | $2" report/report.json
}

# Every file beneath a folder, with its checksum.
contents() {
    (cd "$1" && find . -type f -print0 | sort -z | xargs -0r md5sum)
}

# count TEXT FILE...: the lines that have it.
count() {
    cat -- "${@:2}" | grep -cF -- "$1" || :
}

# until_true COMMAND...
until_true() {
    for _ in {1..3000}; do
        ! "$@" || return 0
        sleep 0.01
    done
    return 1
}

# slow_wallpaper FOLDER: it feeds on its last frame, so every frame up to a late time must be drawn.
slow_wallpaper() {
    wallpaper "$1" '0 1 0' drift
    edit "$1/materials/drift.json" '.passes[0].textures = ["_rt_MipMappedFrameBuffer"]'
}
