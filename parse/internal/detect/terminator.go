package detect

import (
	"bytes"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/scan"
)

// findTerminators settles a field and a row terminator of the kind that bcp's users
// invent, such as @**@ and *@@*, where they give every record the same number of fields.
// Lines then mean nothing, so this comes before the sample is cut into them.
func (s *detector) findTerminators() {
	if s.given.Newline != nil || s.base.Positional() {
		return
	}
	runs := symbolRuns(s.text[:min(len(s.text), 1<<10)])
	delimiters := slices.Concat(runs, commonDelimiters())
	if s.given.Delimiter != nil {
		delimiters = []string{*s.given.Delimiter}
	}
	for _, delimiter := range delimiters {
		for _, run := range runs {
			for _, end := range []string{run + "\r\n", run + "\n", run} {
				d := s.base
				if d.Delimiter, d.Newline = delimiter, end; (len(delimiter) == 1 || !strings.Contains(run, delimiter)) && d.Validate() == nil && s.provesTerminators(delimiter, end) {
					s.base.Newline, s.terminator = end, delimiter
					return
				}
			}
		}
	}
}

// symbolRuns returns the first few runs of symbols that recur and are not made of shorter ones, as those beside an empty field are.
func symbolRuns(text []byte) (runs []string) {
	const most, longest = 4, 8
	for run := range bytes.FieldsFuncSeq(text, func(c rune) bool { return !strings.ContainsRune(symbols, c) }) {
		if 1 < len(run) && len(run) <= 4*longest && len(runs) < 4*most && !slices.Contains(runs, string(run)) {
			runs = append(runs, string(run))
		}
	}
	slices.SortStableFunc(runs, func(a, b string) int { return len(a) - len(b) })
	var simple []string
	for _, run := range runs {
		for _, shorter := range simple {
			for strings.HasPrefix(run, shorter) && len(run) != len(shorter)+1 {
				run = run[len(shorter):]
			}
		}
		if 1 < len(run) && len(run) <= longest && len(simple) < most && !slices.Contains(simple, run) {
			simple = append(simple, run)
		}
	}
	return simple
}

// provesTerminators wants several records of one width. What follows the last may be cut off, and is left for the reader to refuse.
func (s *detector) provesTerminators(delimiter, end string) bool {
	cell, _, divided := bytes.Cut(s.text, []byte(delimiter))
	endsLine := strings.HasSuffix(end, "\n")
	switch {
	case !divided || bytes.Contains(cell, []byte(end)) || delimiter == "":
		return false
	case bytes.ContainsAny(cell, ",;\t|\r\n"): // the symbols stand in a later column of a plain table
		return false
	case endsLine && (len(delimiter) == 1 || strings.Contains(delimiter, "|")):
		return false // there is a plain reading, which other proofs start from
	}
	// Two delimiters side by side may spell the terminator, so only reading in order finds the records.
	walker, records := scan.NewWalker(scan.Dialect{Delimiter: delimiter, Newline: end}), 0
	_, columns := walker.Measure(s.text, 0)
	for at := 0; at < len(s.text); records++ {
		next, fields := walker.Measure(s.text, at)
		if !bytes.HasSuffix(s.text[at:next], []byte(end)) {
			if s.complete && endsLine && fields == columns && bytes.HasSuffix(s.text, []byte("\n")) {
				return false // a whole line without the symbols shows them to be data
			}
			break
		}
		if at = next; fields != columns {
			return false
		}
	}
	return records > 1 && records*columns > 4 && columns > 1 && (records > 2*bytes.Count(s.text, []byte("\n")) || endsLine && 2*records > bytes.Count(s.text, []byte("\n")))
}
