package report

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// The chart's layout, in pixels. Its scale is logarithmic, from leastMargin to
// mostMargin.
const (
	chartWidth = 1000
	labelsEnd  = 500
	barsStart  = 520
	barsEnd    = 850
	top        = 64
	rowHeight  = 22

	leastMargin, mostMargin = 0.5, 4
)

func place(margin float64) float64 {
	share := math.Log(min(max(margin, leastMargin), mostMargin)/leastMargin) / math.Log(mostMargin/leastMargin)
	return barsStart + share*(barsEnd-barsStart)
}

// Chart returns an SVG with a bar for each target's margin.
func Chart(rows []Row) string {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !r.judged() })
	bottom := top + len(rows)*rowHeight
	var svg strings.Builder
	text := func(x float64, y int, anchor, words string) {
		fmt.Fprintf(&svg, `<text x="%.0f" y="%d" text-anchor="%s">%s</text>`+"\n", x, y, anchor, html.EscapeString(words))
	}
	box := func(from, to float64, y, height int, colour string) {
		fmt.Fprintf(&svg, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`+"\n", min(from, to), y, math.Abs(to-from), height, colour)
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="12" fill="#1f2328">`+"\n", chartWidth, bottom+16)
	box(0, chartWidth, 0, bottom+16, "#ffffff")
	text((barsStart+barsEnd)/2, 24, "middle", "Margin over the target: further right is better")
	text(chartWidth-12, top-12, "end", "result (target)")
	for i, label := range []string{"half", "target", "twice", "4× or more"} {
		x := place(leastMargin * float64(int(1)<<i))
		box(x-0.5, x+0.5, top-4, bottom-top+8, "#d0d7de")
		text(x, top-12, "middle", label)
	}
	for i, r := range rows {
		y, colour, label := top+i*rowHeight, "#2f6fb0", r.Work
		if r.Missed() {
			colour = "#d1561f"
		}
		if r.Against != "" {
			label += " / " + r.Against
		}
		text(labelsEnd, y+15, "end", strings.ReplaceAll(label, "`", ""))
		box(place(1), place(r.Margin()), y+4, rowHeight-8, colour)
		text(chartWidth-12, y+15, "end", fmt.Sprintf("%s (%s)", r.result(), r.Target))
	}
	box(place(1)-0.75, place(1)+0.75, top-4, bottom-top+8, "#1f2328")
	return svg.String() + "</svg>\n"
}
