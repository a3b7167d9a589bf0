package detect

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/internal/aligned"
	"github.com/flatiron/flatiron/parse/record"
)

// findAligned describes a table that was printed in columns, below any titles. Otherwise the result has no Grid.
func (s *detector) findAligned() (Result, error) {
	const mostTitles = 24
	g := s.given
	if !s.mayBeAligned() || s.declared != "" || !g.mayHaveHeader() {
		return Result{}, nil
	}
	preamble := slices.Clip(s.preamble)
	var above []byte
	for at := s.start; at < len(s.text) && len(preamble)-len(s.preamble) < mostTitles; {
		end, next := s.base.CutLine(s.text[at:])
		text, role := s.text[at:at+end], Title
		switch {
		case len(bytes.TrimSpace(text)) == 0:
			role = Blank
		case aligned.IsRule(text):
			role = Rule
		case g.Comments.Match(text):
			role = Comment
		default:
			if grid := s.gridUnder(text, s.text[at+next:], above); grid != nil {
				return s.alignedResult(grid, preamble, string(s.text[at+end:at+next])), s.refuseTallHeader(grid, above, at, len(preamble))
			}
		}
		// Lines of a delimited table, or of a value in one, are no titles.
		if role == Title && (g.Skip != nil || shareDelimiter(above, text) || bytes.Count(text, []byte(`"`))%2 == 1) {
			break
		}
		at, above = at+next, text
		preamble = append(preamble, Omitted{at, role})
	}
	return Result{}, nil
}

// mayBeAligned reports whether nothing that was given says how the lines are cut.
func (s *detector) mayBeAligned() bool {
	g := s.given
	return g.Delimiter == nil && g.Quote == nil && g.Escape == nil && !s.base.Positional()
}

// refuseTallHeader refuses the header at an offset, below so many lines, if the line above has its borders too.
func (s *detector) refuseTallHeader(grid *aligned.Grid, above []byte, at, lines int) error {
	if grid.Borders == "" || grid.Columns < 2 || aligned.IsRule(above) || len(grid.Names(above)) == 0 {
		return nil
	}
	return s.refuse(record.Fault{
		At: at, Err: record.ErrAmbiguous, Message: "the header of the aligned table has several lines, which may be wrapped names, or names above types or units",
		Hints: record.Hints("have it exported as CSV, or take the names from this line with %v", record.OptSkip.To(strconv.Itoa(lines))),
	})
}

// gridUnder returns the grid that a line is the header of, or nil.
func (s *detector) gridUnder(header, below, above []byte) *aligned.Grid {
	end, next := s.base.CutLine(below)
	rule := below[:end]
	if !aligned.IsRule(rule) {
		// Text right above the header is a title only if it has no columns itself.
		if aligned.IsPadded(above) {
			return nil
		}
		return s.gridOfBlanks(header, below, len(bytes.TrimSpace(above)) > 0)
	}
	rows, counted, _ := s.alignedRows(below[next:])
	grid := aligned.Under(header, rule, rows)
	switch {
	case grid == nil:
	case grid.Columns == 1 && !grid.Edged:
		if (counted || grid.Margins) && !bytes.ContainsAny(header, ",;\t") {
			return grid
		}
		// One stroke may underline all the names, or a title with the header below it.
		if len(rows) == 0 || !hasNumber(rows[0]) {
			return nil
		}
		if grid = s.gridOfBlanks(header, below[next:], true); grid != nil {
			grid.Rule = string(rule)
		}
		return grid
	case bytes.Contains(rule, []byte("--")) || hinted(rule, Rule) || counted || grid.Edged:
		return grid
	}
	return nil
}

// gridOfBlanks returns the grid that only blanks give a header and its rows, or nil.
// A line that may be a title, or follows one, needs several columns of numbers below it.
func (s *detector) gridOfBlanks(header, below []byte, needsNumbers bool) *aligned.Grid {
	if !bytes.Contains(bytes.TrimSpace(header), []byte(" ")) || bytes.ContainsAny(header, ",;\t|\"\x01") || header[0] == '#' {
		return nil
	}
	// A few lines in columns may be no more than the preamble of a delimited table.
	rows, _, size := s.alignedRows(below)
	if len(rows) < 2 || 2*size < min(len(below), head) && len(rows) < headRows && s.hasDelimitedLines(below[size:]) {
		return nil
	}
	var grid *aligned.Grid
	switch {
	case aligned.IsPadded(header):
		grid = aligned.Unruled(header, rows)
	case isOneName(header, rows):
		return nil
	case bytes.HasPrefix(header, []byte("  ")):
		grid, needsNumbers = aligned.Unruled(header, rows), true
	case !nearlyAll(count(rows, aligned.IsPadded), len(rows)):
		needsNumbers = true // a few doubled blanks may be slips in one column
	}
	if grid == nil || slices.ContainsFunc(rows, grid.JoinsColumns) {
		if !slices.ContainsFunc(rows, func(row []byte) bool { return bytes.ContainsAny(row, "\t\"") }) {
			gaps := gridOfGaps(header, rows)
			if gaps != nil && grid != nil && gaps.Columns <= grid.Columns {
				return nil // a value with doubled blanks beside an empty one, or two values out of line
			}
			grid = cmp.Or(gaps, grid)
		}
	}
	if grid == nil || !areNames(grid.Names(header)) || grid.JoinsNames(header, rows) {
		return nil
	}
	names, numbers := grid.Names(header), numbersByColumn(grid, rows)
	typed := count(numbers, func(n int) bool { return nearlyAll(n, len(rows)) })
	proven := count(names, isUsualName)+typed > 1 || max(len(names), len(rows)) > 2 && slices.Contains(numbers, len(rows))
	joined := count(rows, grid.JoinsColumns)
	if 2*joined > len(rows) || needsNumbers && (typed < 2 || joined > 0) || s.given.Header == nil && !proven {
		return nil
	}
	return grid
}

// hasDelimitedLines reports whether two lines in a row may be records, or text has more lines than notes do.
func (s *detector) hasDelimitedLines(text []byte) bool {
	var above []byte
	for lines := 0; len(text) > 0; lines++ {
		end, next := s.base.CutLine(text)
		if lines == edgeRows || shareDelimiter(above, text[:end]) {
			return true
		}
		above, text = text[:end], text[next:]
	}
	return false
}

// gridOfGaps cuts lines at each run of blanks or, failing that, at every blank. Two numbers are never one value.
func gridOfGaps(header []byte, rows [][]byte) *aligned.Grid {
	grid := aligned.ByGaps(header, rows, 2)
	joinsNumbers := func(row []byte) bool {
		return slices.ContainsFunc(grid.Names(row), func(cell []byte) bool { return count(bytes.Fields(cell), isNumeric) > 1 })
	}
	if grid == nil || slices.ContainsFunc(rows, joinsNumbers) {
		return cmp.Or(aligned.ByGaps(header, rows, 1), grid)
	}
	return grid
}

func numbersByColumn(grid *aligned.Grid, rows [][]byte) []int {
	numbers := make([]int, grid.Columns)
	for _, row := range rows {
		for i, cell := range grid.Names(row) {
			if isNumeric(cell) {
				numbers[i]++
			}
		}
	}
	return numbers
}

// alignedRows returns the first lines, up to any that is not a row, and their size. Counted says that a row count follows.
func (s *detector) alignedRows(text []byte) (rows [][]byte, counted bool, size int) {
	ended := false
	for at, lines := 0, 0; at < len(text) && lines < headRows; lines++ {
		end, next := s.base.CutLine(text[at:])
		row := text[at : at+end]
		if _, counted = statedCount(bytes.TrimSpace(row)); counted || end == next && !s.complete {
			break
		}
		if at += next; end == 0 || aligned.IsRule(row) && hinted(row, Rule) {
			ended = true
		} else if !ended {
			rows, size = append(rows, row), at
		}
	}
	return rows, counted, size
}

func (s *detector) alignedResult(grid *aligned.Grid, preamble []Omitted, lineEnd string) Result {
	d := s.base
	d.Delimiter, d.Quote, d.Escape = string([]rune(cmp.Or(grid.Borders, " "))[0]), "", dialect.Escape{}
	s.note(record.OptDelimiter, Shown, "the table is printed in %s, so the blanks around values are padding", record.Counted(grid.Columns, "aligned column"))
	s.note(record.OptQuote, Shown, "an aligned table has none")
	s.note(record.OptEscape, Shown, "an aligned table has none")
	if s.note(record.OptHeader, Shown, "a rule stands below the first row"); grid.Rule == "" {
		s.note(record.OptHeader, Shown, "the rows keep to the columns of the first")
	}
	s.explainLineEnd(lineEnd)
	s.explainLinesAbove(preamble)
	return Result{
		Dialect: d, Grid: grid, Columns: grid.Columns, Header: true, HeaderProven: true, Preamble: preamble,
		LineEnd: lineEnd, QuoteProven: true, EscapeProven: true, Evidence: s.evidence,
	}
}

// MayContinue reports whether a row of an aligned table looks like further lines of the
// values above it: it has none of the numbers that the others have, and has gaps unless it is an only column that nothing would mark.
func (f *Frame) MayContinue(fields []record.Field) bool {
	filled := 0
	for i, field := range fields {
		if field.End > field.Start {
			if filled++; f.shapes[i].typed() {
				return false
			}
		}
	}
	return f.grid.Unmarked && f.typed == 0 && len(fields) == 1 || filled < len(fields) && (f.typed > 0 || 2*filled <= len(fields) || fields[0].End == fields[0].Start)
}
