# Writes a puppet (MDLV0013): a square of 800 pixels with `side` vertices each way, held by a chain of `bones`
# that wave. Run it with LC_ALL=C.

function u32(n,    i) { for (i = 0; i < 4; i++) { printf "%c", n % 256; n = int(n / 256) } }
function text(s) { printf "%s%c", s, 0 }

function f32(x,    size, exponent) {
    size = x < 0 ? -x : x
    if (size < 1e-9) return u32(0)
    for (exponent = 127; size >= 2; exponent++) size /= 2
    for (; size < 1; exponent--) size *= 2
    u32((x < 0) * 2^31 + exponent * 2^23 + int((size - 1) * 2^23))
}

function floats(list,    parts, count, i) {
    count = split(list, parts, " ")
    for (i = 1; i <= count; i++) f32(parts[i] + 0)
}

function offset_of(bone) { return bone ? 800 / bones : -400 }

function mesh(    u, v, along, bone, i) {
    text("materials/puppet.json"); u32(1); u32(side * side * 52)
    for (i = 0; i < side * side; i++) {
        u = i % side / (side - 1); v = int(i / side) / (side - 1)
        along = u * (bones - 1.001); bone = int(along)
        f32(800 * u - 400); f32(400 - 800 * v); f32(0)
        u32(bone); u32(bone + 1); u32(0); u32(0)
        f32(1 + bone - along); f32(along - bone); f32(0); f32(0); f32(u); f32(v)
    }
    u32((side - 1) * (side - 1) * 24)
    for (i = 0; i < side * (side - 1); i++)
        if (i % side < side - 1) { u32(i); u32(i + side); u32(i + 1); u32(i + 1); u32(i + side); u32(i + side + 1) }
    return 22 + 12 + side * side * 52 + (side - 1) * (side - 1) * 24
}

BEGIN {
    text("MDLV0013"); u32(25165833); u32(1); u32(1)
    end = 21 + mesh() + 17 + 78 * bones
    text("MDLS0001"); u32(end); u32(bones)
    for (bone = 0; bone < bones; bone++) {
        text(""); u32(0); u32(bone ? bone - 1 : 2^32 - 1); u32(64)
        floats("1 0 0 0 0 1 0 0 0 0 1 0 " offset_of(bone) " 0 0 1"); text("")
    }
    text("MDLA0001"); u32(end + 55 + bones * (8 + 31 * 36)); u32(1)
    u32(1); u32(0); text("wave"); text("loop"); f32(30); u32(30); u32(0); u32(bones)
    for (bone = 0; bone < bones; bone++) {
        u32(0); u32(31 * 36)
        for (frame = 0; frame <= 30; frame++)
            floats(offset_of(bone) " 0 0 0 0 " sin(6.2832 * (frame / 30 + bone / bones)) / bones " 1 1 1")
    }
    u32(0); text("")
}
