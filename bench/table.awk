# Prints the rows of bench/run as they come, and then a summary.
function sort(values, count,    i, j, held) {
    for (i = 2; i <= count; i++) {
        held = values[i]
        for (j = i - 1; j >= 1 && values[j] > held; j--)
            values[j + 1] = values[j]
        values[j + 1] = held
    }
}

function median(values, count) {
    sort(values, count)
    return (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
}

# Each key gathers a geometric mean, and its least and greatest with their scenes.
function note(key, value, name) {
    logs[key] += log(value)
    if (!counts[key]++ || value < least[key]) { least[key] = value; least_name[key] = name }
    if (value > most[key]) { most[key] = value; most_name[key] = name }
}

function mean(key) {
    return counts[key] ? sprintf("%.2f", exp(logs[key] / counts[key])) : "no scene"
}

function extreme(values, names, key) {
    return counts[key] ? sprintf("%.2f (%s)", values[key], names[key]) : "no scene"
}

function capped(ratio) {
    return ratio > 30 ? 30 : ratio
}

function line(measure, result) {
    printf "%-72s %s\n", measure, result
}

BEGIN {
    printf "%-25s %23s %7s %13s %13s %7s\n", "", "CPU ms a frame", "naive", "start-up ms", "peak MB", "layers"
    printf "%-25s %7s %7s %7s %7s %6s %6s %6s %6s %7s\n", "scene", "naive", "full", "fast", "/ fast", "naive", "fast",
        "naive", "fast", "MB"
}

$1 == "plans" {
    n++
    fast[n] = $7 > 0.001 ? $7 : 0.001
    ratios[n] = $5 / fast[n]
    naive[n] = ranked[n] = $5
    startups[n] = $9
    layers[n] = $12
    printf "%-22s %s %7.1f %7.1f %7.2f %7.2f %6.0f %6.0f %6.0f %6.0f %7.1f\n", $2, $3, $5, $6, $7, ratios[n], $8, $9, $10, $11, $12
    fflush()
    note("all", capped(ratios[n]), $2)
    note($3, capped(ratios[n]), $2)
    note(n % 2 ? "odd" : "even", capped(ratios[n]), $2)
    note("full", capped($5 / $6), $2)
    note("start-up", $9 / $8, $2)
    note("memory", $11 / $10, $2)
    if ($4 >= 3840) note("4K memory", $11 / $10, $2)
    if ($13 > 0) note("simulation", 100 * $13 / fast[n], $2)
}

$1 == "video" {
    if (!videos++) printf "\n%-25s %23s %7s %13s\n%-25s %11s %11s %7s %13s\n", "300 frames", "CPU s", "wall s", "2160p / 1080p",
        "scene", "rendering", "encoding", "", "CPU a frame"
    printf "%-25s %11.2f %11.2f %7.2f %13.2f\n", $2, $3, $4 - $3, $5, $6
    fflush()
    shares[videos] = $3 / ($4 - $3)
    waits[videos] = $5 / $4
    walls[videos] = $5
    growths[videos] = $6
}

$1 == "length" {
    length_result = sprintf("%.2f; %.2f", $2, $3)
}

END {
    if (n == 0) {
        print "no wallpaper was timed"
        exit 1
    }
    sort(ranked, n)
    for (i = 1; i <= n; i++)
        if (n <= 10 || naive[i] >= ranked[n - 9]) note("costliest", capped(ratios[i]), "")
    printf "\nOver %d scenes. Means are geometric, and count no ratio above 30.\n", n
    line("CPU a frame, naive over fast: mean; of odd rows; of even rows", mean("all") "; " mean("odd") "; " mean("even"))
    line("The same: worst in 2D; worst in 3D", extreme(least, least_name, "2D") "; " extreme(least, least_name, "3D"))
    line("The same: mean of the ten that cost naive most", mean("costliest"))
    line("CPU a frame, naive over full: mean", mean("full"))
    line("300 frames to MP4, median scene: rendering CPU over encoding CPU", sprintf("%.2f", median(shares, videos)))
    line("The same: wall time over CPU time; wall time", sprintf("%.2f; %.1f s", median(waits, videos), median(walls, videos)))
    line("Start-up, fast over naive: mean; worst", mean("start-up") "; " extreme(most, most_name, "start-up"))
    line("Peak memory, fast over naive: mean; of scenes authored at 4K", mean("memory") "; " mean("4K memory"))
    line("CPU a frame, 3840x2160 over 1920x1080, median scene (linear is 4)", sprintf("%.2f", median(growths, videos)))
    line("3,000 frames over 300, median scene: CPU (linear is 10); memory", length_result)
    line("fast, median scene: CPU a frame; start-up", sprintf("%.1f ms; %.0f ms", median(fast, n), median(startups, n)))
    line("Layers' render targets: median; worst", sprintf("%.1f MB; %.1f MB", median(layers, n), layers[n]))
    line("Simulation's share of a frame's CPU in %, worst scene with particles", extreme(most, most_name, "simulation"))
}
