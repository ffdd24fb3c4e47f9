# Prints the rows of bench/run as they come, and then a summary.
function median(values, count,    i, j, held) {
    for (i = 2; i <= count; i++) {
        held = values[i]
        for (j = i - 1; j >= 1 && values[j] > held; j--)
            values[j + 1] = values[j]
        values[j + 1] = held
    }
    return (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
}

BEGIN {
    printf "%-22s %23s %7s %13s %13s %13s %5s\n", "", "CPU ms a frame", "naive", "start-up ms", "peak MB", "targets MB", "part."
    printf "%-22s %7s %7s %7s %7s %6s %6s %6s %6s %6s %6s %5s\n", "scene", "naive", "full", "fast", "/ fast",
        "naive", "fast", "naive", "fast", "layers", "all", "%"
}

{
    ratio = $2 / ($4 > 0.001 ? $4 : 0.001)
    share = $13 == "true" ? 100 * $11 / ($12 > 0.001 ? $12 : 0.001) : 0 # 0 without particles
    printf "%-22s %7.1f %7.1f %7.2f %7.2f %6.0f %6.0f %6.0f %6.0f %6.1f %6.1f %5.1f\n", $1, $2, $3, $4, ratio, $5, $6, $7, $8, $9, $10, share
    fflush()
    logs += log(ratio > 30 ? 30 : ratio)
    fast[NR] = $4
    startups[NR] = $6
    layers[NR] = $9
    if (NR == 1 || ratio < worst) { worst = ratio; worst_name = $1 }
    if (NR == 1 || share > busiest) { busiest = share; busiest_name = $1 }
    if ($9 > most) most = $9
}

END {
    if (NR == 0) {
        print "no 2D wallpaper was timed"
        exit 1
    }
    printf "\nnaive / fast over %d scenes: geometric mean %.2f (none counted above 30), worst %.2f (%s)\n",
        NR, exp(logs / NR), worst, worst_name
    printf "fast, median scene: %.1f CPU ms a frame, %.0f ms of start-up\n", median(fast, NR), median(startups, NR)
    printf "particle simulation: at most %.1f%% of a frame's time (%s)\n", busiest, busiest_name
    printf "layers' render targets: median %.1f MB, worst %.1f MB\n", median(layers, NR), most
}
