package detect

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/internal/aligned"
	"github.com/flatiron/flatiron/parse/record"
)

// checkLoneColumn looks again at a table that would have one column, if nearly all its lines have runs of blanks,
// or are padded to one length. Below a line of names they are refused. Otherwise they may be records of fixed widths.
func (s *detector) checkLoneColumn(c *candidate) (fixedWidths bool, err error) {
	if c.columns != 1 || c.qualified > 0 || !s.mayBeAligned() || len(s.given.Fields) > 0 {
		return false, nil
	}
	var lines [][]byte
	var starts []int
	for _, r := range c.table() {
		if text := s.text[r.Start:r.End]; len(bytes.TrimSpace(text)) > 0 && !aligned.IsRule(text) {
			lines, starts = append(lines, text), append(starts, int(r.Start))
		}
	}
	first := slices.IndexFunc(lines, aligned.IsPadded)
	isIndented := func(text []byte) bool { return text[0] == ' ' }
	if len(lines) > 2 && sameLength(lines) && (first >= 0 || slices.ContainsFunc(lines, isIndented)) {
		first = 0 // columns set to the right may be only one blank apart
	} else if first < 0 || len(lines) < first+2 || !nearlyAll(count(lines, aligned.IsPadded), max(len(lines)-first, len(lines)/2)) {
		return false, nil
	}
	// A header whose names are one blank apart is the line above.
	for at := first; at >= max(0, first-1) && s.given.mayHaveHeader(); at-- {
		header, rows := lines[at], lines[at+1:]
		names := bytes.Fields(header)
		if len(names) > 1 && !hasNumber(header) && !isOneName(header, rows) &&
			(slices.ContainsFunc(names, isUsualName) || nearlyAll(count(rows, hasNumber), len(rows))) {
			return false, s.refuse(record.Fault{
				At: starts[at], Err: record.ErrAmbiguous,
				Message: "the lines look like columns that are aligned with blanks, but it is not certain where each begins",
				Hints:   record.Hints("have it exported as CSV, or give %v; %v takes each line for one value", record.OptWidths, record.OptDelimiter.To("none")),
			})
		}
	}
	return first == 0 || slices.ContainsFunc(lines, isPaddedTwice), nil
}

// isOneName reports whether a header such as "Post code" stands above a single column, whatever blanks that has.
func isOneName(header []byte, rows [][]byte) bool {
	return !aligned.IsPadded(header) && isPhrase(bytes.Fields(header)) && !slices.ContainsFunc(rows, isPaddedTwice)
}

func isPaddedTwice(row []byte) bool {
	_, rest, _ := bytes.Cut(bytes.TrimSpace(row), []byte("  "))
	return aligned.IsPadded(rest)
}
