package compare

import (
	"fmt"
	"math"
	"slices"
)

const (
	stretches = 128
	// mostLanes bounds the memory of a picture, and shownColumns its height.
	mostLanes    = 1024
	shownColumns = 24
)

// A lane counts damaged records in each stretch of a file.
type lane [stretches]int64

// A picture shows where in a file, and in which columns, the damage arises.
// The file's length is not known, so its stretches double as it grows.
type picture struct {
	// A stretch holds 1<<doublings records.
	doublings int
	all       lane
	// lanes is indexed by the causing column.
	lanes []*lane
	used  int
}

func (p *picture) add(m Mark) {
	p.cover(m.Record)
	stretch := m.Record >> p.doublings
	p.all[stretch]++
	if m.Column < 0 {
		return
	}
	for len(p.lanes) <= m.Column {
		p.lanes = append(p.lanes, nil)
	}
	if p.lanes[m.Column] == nil {
		if p.used == mostLanes {
			return
		}
		p.lanes[m.Column], p.used = new(lane), p.used+1
	}
	p.lanes[m.Column][stretch]++
}

func (p *picture) cover(record int64) {
	for ; record>>p.doublings >= stretches; p.doublings++ {
		p.all.halve()
		for _, l := range p.lanes {
			if l != nil {
				l.halve()
			}
		}
	}
}

func (l *lane) halve() {
	for i := range stretches / 2 {
		l[i] = l[2*i] + l[2*i+1]
	}
	clear(l[stretches/2:])
}

func (p *picture) draw(out *output, s *Summary) {
	last := max(0, s.Records-1)
	p.cover(last)
	length := int(last>>p.doublings) + 1
	for i := range p.all {
		if p.all[i] > 0 {
			length = max(length, i+1) // a line after the last record
		}
	}
	out.print(`<table class="picture"><thead><tr><th>Column<th><span>record 1</span><span>where the damage starts</span><span>`,
		grouped(s.Records), `</span><th>Caused<th colspan="2">Wrong cells<tbody><tr class="all"><th>All columns<td>`)
	p.drawLane(out, &p.all, length)
	out.print("<td>", grouped(s.DamagedRecords), "<td>", grouped(s.DamagedCells), "<td>")

	worst, more := s.worstColumns(shownColumns)
	most := int64(1)
	for _, i := range worst {
		most = max(most, s.Columns[i].Damaged)
	}
	for _, i := range worst {
		column, l := s.Columns[i], new(lane)
		if i < len(p.lanes) && p.lanes[i] != nil {
			l = p.lanes[i]
		}
		out.print("<tr><th>", escapedName(column.Name), "<td>")
		p.drawLane(out, l, length)
		out.print("<td>", grouped(column.Caused), "<td>", grouped(column.Damaged),
			fmt.Sprintf(`<td><div class="bar" style="width:%d%%"></div>`, 100*column.Damaged/most))
	}
	out.print("</table>")
	if more > 0 {
		out.print(`<p class="aside">And `, counted(int64(more), "more column"), ".</p>")
	}
}

func (p *picture) drawLane(out *output, l *lane, length int) {
	densest := float64(slices.Max(p.all[:]))
	out.text = fmt.Appendf(out.text, `<svg role="img" aria-label="damage along the file" viewBox="0 0 %d 1" preserveAspectRatio="none">`, length)
	for i, n := range l {
		if n > 0 {
			first := int64(i)<<p.doublings + 1
			out.text = fmt.Appendf(out.text, `<rect x="%d" width="1" height="1" opacity="%.2f"><title>%s from record %s</title></rect>`,
				i, 0.25+0.75*math.Sqrt(float64(n)/densest), grouped(n), grouped(first))
		}
	}
	out.print("</svg>")
}
