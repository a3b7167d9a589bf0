package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	buckets = 128
	// mostHistograms bounds the memory of a heatmap, and shownColumns its height.
	mostHistograms = 1024
	shownColumns   = 24
)

// A histogram counts damaged records in each bucket of a file.
type histogram [buckets]int64

// A heatmap shows where in a file, and in which columns, the damage arises.
// The file's length is not known, so its buckets double as it grows.
type heatmap struct {
	// A bucket holds 1<<doublings records.
	doublings int
	all       histogram
	// histograms is indexed by the causing column.
	histograms map[int]*histogram
}

func (h *heatmap) add(m Mark) {
	h.cover(m.Record)
	bucket := m.Record >> h.doublings
	h.all[bucket]++
	if m.Column >= 0 && h.histograms[m.Column] == nil && len(h.histograms) < mostHistograms {
		h.histograms[m.Column] = new(histogram)
	}
	if counts := h.histograms[m.Column]; counts != nil {
		counts[bucket]++
	}
}

func (h *heatmap) cover(record int64) {
	for ; record>>h.doublings >= buckets; h.doublings++ {
		h.all.halve()
		for _, counts := range h.histograms {
			counts.halve()
		}
	}
}

func (counts *histogram) halve() {
	for i := range buckets / 2 {
		counts[i] = counts[2*i] + counts[2*i+1]
	}
	clear(counts[buckets/2:])
}

func (h *heatmap) draw(out *output, s *Summary) {
	last := max(0, s.Records-1)
	h.cover(last)
	length := int(last>>h.doublings) + 1
	for i := range h.all {
		if h.all[i] > 0 {
			length = max(length, i+1) // a line after the last record
		}
	}
	where, headings, cells := "where the damage starts", `Caused<th colspan="2">Wrong cells`, grouped
	if s.checked {
		where, headings, cells = "", `Problems<th colspan="2">`, func(int64) string { return "" }
	}
	out.print(`<table class="picture"><thead><tr><th>Column<th><span>record 1</span><span>`, where, "</span><span>",
		grouped(s.Records), "</span><th>", headings, `<tbody><tr class="all"><th>All columns<td>`)
	h.drawHistogram(out, &h.all, length)
	out.print("<td>", grouped(s.Damaged), "<td>", cells(s.DamagedCells), "<td>")

	worst, more := s.worstColumns(shownColumns)
	most := int64(1)
	for _, i := range worst {
		most = max(most, s.Columns[i].Damaged)
	}
	for _, i := range worst {
		column, counts := s.Columns[i], cmp.Or(h.histograms[i], new(histogram))
		out.print("<tr><th>", escapedName(column.Name), "<td>")
		h.drawHistogram(out, counts, length)
		out.print("<td>", grouped(column.Caused), "<td>", cells(column.Damaged),
			fmt.Sprintf(`<td><div class="bar" style="width:%d%%"></div>`, 100*column.Damaged/most))
	}
	out.print("</table>")
	out.aside("And %s", more, "more column")
}

func (h *heatmap) drawHistogram(out *output, counts *histogram, length int) {
	densest := float64(slices.Max(h.all[:]))
	out.text = fmt.Appendf(out.text, `<svg role="img" aria-label="damage along the file" viewBox="0 0 %d 1" preserveAspectRatio="none">`, length)
	for i, n := range counts {
		if n > 0 {
			first := int64(i)<<h.doublings + 1
			out.text = fmt.Appendf(out.text, `<rect x="%d" width="1" height="1" opacity="%.2f"><title>%s from record %s</title></rect>`,
				i, 0.25+0.75*math.Sqrt(float64(n)/densest), grouped(n), grouped(first))
		}
	}
	out.print("</svg>")
}
