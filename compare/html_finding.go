package compare

import "strconv"

const (
	articleValueBytes = 160
	articleRows       = 16
)

// drawArticle renders a finding as two grids side by side, with a row for each column.
func drawArticle(s *Summary, f *Finding) string {
	var out output
	if s.checked {
		drawProblem(&out, s, f)
		return string(out.text)
	}
	out.print(`<article class="`, f.Cause.String(), `"><h3>Line `, strconv.FormatInt(f.Line, 10))
	if f.Key != nil {
		out.print(", ", escaped(s.Key), " ", escaped(excerpt(f.Key, 0, articleValueBytes)))
	}
	out.print(" <span>", f.Cause.String(), "</span> <span>", escaped(s.outcome(f)), "</span></h3>")
	if f.Problem != "" {
		out.print(`<p class="aside">`, escaped(f.Problem), "</p>")
	}
	left, right := "The file means", s.As+" loads"
	switch {
	case s.Against != "":
		left, right = s.File, s.Against
	case f.Breach:
		right = "The contract takes"
	case f.Unknown:
		right = s.As + " may load"
	case !f.Silent:
		right = s.As + " reads, and fails"
	}
	out.print("<table><thead><tr><th><th>", escaped(left), "<th>", escaped(right))
	for range f.Extra {
		out.print("<th>and an extra row")
	}
	out.print("<tbody>")
	shown := articleColumns(f)
	for _, i := range shown {
		drawArticleRow(&out, f, i)
	}
	out.print("</table>")
	out.aside("%s not shown", len(f.Cells)-len(shown), "other column")
	out.aside("And %s", f.ExtraRows-len(f.Extra), "more extra row")
	out.print("</article>\n")
	return string(out.text)
}

// articleColumns picks the whole of a narrow record, and else the causing cell and the first wrong cells.
func articleColumns(f *Finding) (shown []int) {
	for i, cell := range f.Cells {
		wanted := cell.Damaged || i == 0 || len(f.Cells) <= articleRows/2
		if wanted && len(shown) < articleRows || i == f.CauseCell {
			shown = append(shown, i)
		}
	}
	return shown
}

func drawArticleRow(out *output, f *Finding, column int) {
	var c cellDiff
	cell, class := &f.Cells[column], "right"
	c.compare(cell, column == f.CauseCell, articleValueBytes)
	if !c.related {
		c.expected[0].marked, c.got[0].marked = false, false
	}
	if cell.Damaged {
		class = "wrong"
	}
	if column == f.CauseCell {
		class += " culprit"
		if holds(cell.Expected, f.Trigger) {
			c.expected = c.causingValue(f, articleValueBytes)
		}
	}
	out.print(`<tr class="`, class, `"><th>`, escapedName(cell.Column))
	drawValue(out, cell.Expected, c.expected)
	drawValue(out, cell.Got, c.got)
	for _, row := range f.Extra {
		var value []byte
		if column < len(row) {
			value = row[column]
		}
		drawValue(out, value, []fragment{{text: excerpt(value, 0, articleValueBytes)}})
	}
}

func drawValue(out *output, value []byte, fragments []fragment) {
	if value == nil {
		out.print(`<td class="none">none`)
		return
	}
	out.print("<td>")
	for _, p := range fragments {
		if p.marked {
			out.print("<mark>", escaped(p.text), "</mark>")
		} else {
			out.print(escaped(p.text))
		}
	}
}
