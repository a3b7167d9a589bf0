package detect

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/internal/aligned"
	"github.com/flatiron/flatiron/parse/scan"
)

// A Frame tells the records of one table from the lines among and below them. It is safe for concurrent use.
type Frame struct {
	table  scan.Table
	walker *scan.Walker
	// newScanner is set where the walker does not find the fields.
	newScanner func() scan.Scanner
	grid       *aligned.Grid
	// header has no cells if there is none. Labelled says that #Fields: stands before it.
	header           line
	labelled, titled bool
	// noFooter says that the user has said where the table ends.
	noFooter bool

	// These describe the first records. Leading ones hold only words, such as units.
	shapes                  []shape
	records, leading, typed int
	dashes                  [][]byte
	spaced, doubleSpaced    bool
	// freeText says that the last column holds sentences, or is named as such columns are.
	freeText bool

	suspects
}

// NewFrame returns the frame of a table whose header, if it has one, is this text.
func NewFrame(detected Result, table scan.Table, header []byte, noFooter bool) *Frame {
	f := &Frame{
		table: table, walker: scan.NewWalker(table.Dialect), noFooter: noFooter, grid: detected.Grid,
		labelled: detected.Label > 0, titled: len(detected.Preamble) > 0,
	}
	if table.Dialect.Positional() {
		f.newScanner = func() scan.Scanner { return scan.NewPositional(table) }
	} else if f.grid != nil {
		f.newScanner = func() scan.Scanner { return f.grid.NewScanner(table) }
	}
	if len(header) > 0 {
		f.header = f.read(header)
	}
	f.spaced = f.read(table.Sample).isProse()
	f.learnShapes(table.Sample)
	f.prepareSuspects()
	return f
}

// A Position says what came before a line.
type Position struct {
	// Above is the role of the line above. It is empty for a record.
	Above Role
	// Records counts those since the last header, and Counted says that a row count has ended them.
	Records int64
	Counted bool
	// Divided says that the rule above, if there is one, stands right below a record.
	Divided bool
	// LastRecord is the end of the record above, if only blank lines stand between.
	LastRecord []byte
}

// A Finding is the role of the first Size bytes of a text. The zero value is a record, sound or not.
type Finding struct {
	Role Role
	Size int
	// Count is what a [RowCount] states.
	Count int64
	// OtherWidth says that no record of a [NextTable] could be taken for one of this table.
	OtherWidth bool
	// Claim is set for a [Total], which may be one only if it adds up.
	Claim *Claim
	// MayBeNote says that a line with no role is a closing note or the rest of the value above.
	MayBeNote bool
}

const byteOrderMark = "\uFEFF"

// Look gives a role to the line that text begins with. The text is whole lines.
func (f *Frame) Look(text []byte, atEOF bool, at Position) Finding {
	if scan.HasToken(text, byteOrderMark) {
		if l := f.read(text[len(byteOrderMark):]); f.isHeader(l) {
			return Finding{Role: RepeatedHeader, Size: len(byteOrderMark) + l.size}
		}
		return Finding{Role: ByteOrderMark, Size: len(byteOrderMark)}
	}
	// Paged output repeats its header letter for letter, and often.
	if end, next := f.table.Dialect.CutLine(text); f.table.Columns > 1 && f.header.filled > 0 && !f.labelled && bytes.Equal(text[:end], f.header.text) {
		return Finding{Role: RepeatedHeader, Size: next}
	}
	l := f.read(text)
	found := Finding{Role: f.roleOf(l, text[l.size:], at), Size: l.size}
	switch found.Role {
	case "", RepeatedHeader, Comment:
		return found
	case NextTable:
		found.OtherWidth = !l.fits && f.newScanner == nil && !f.labelled
		return found
	case Blank:
		if f.table.Columns > 1 || !l.fits || at.Counted || f.countFollows(text, at.Records) {
			return found
		}
		return Finding{}
	case Rule:
		if at.Above == Header || at.Above == RepeatedHeader || f.grid != nil && !l.fits {
			return found
		}
	case RowCount:
		if found.Count, _ = statedCount(l.words()); found.Count == at.Records && !l.fits && !f.noFooter {
			return found
		}
	case Total:
		found.Claim = f.claimOf(l, at)
	}
	end, filled := f.runEnd(text, atEOF, at)
	switch {
	case end == "" || end == EndMark && f.noFooter || !filled:
		return Finding{}
	case found.Role == Note && end != EndMark:
		if at.setsOff() || f.titled && end == RepeatedHeader {
			return Finding{Role: Title, Size: l.size}
		}
		return Finding{}
	case found.Role == Note && Failure.matches(l.words()):
		found.Role = Failure
	case found.Role == Note && (!at.setsOff() || f.doubleSpaced):
		return Finding{}
	case found.Role == Note && f.mayBeRestOfValue(l, at.LastRecord):
		return Finding{MayBeNote: true}
	}
	return found
}

// setsOff reports whether something other than the header stands between the line and the last record.
func (at Position) setsOff() bool {
	return at.Above != "" && at.Above != Header && at.Above != RepeatedHeader && (at.Above != Rule || at.Records > 0)
}

// roleOf returns the role that a line has if it stands in the right place.
func (f *Frame) roleOf(l line, rest []byte, at Position) Role {
	if size := labelSize(l.text); f.labelled && size > 0 {
		if f.isHeader(f.read(l.text[size:])) {
			return RepeatedHeader
		}
		return NextTable
	}
	_, isCount := statedCount(l.words())
	switch {
	case l.isBlank():
		return Blank
	case f.labelled && l.text[0] == '#', f.table.Comments.Match(l.text):
		return Comment
	case l.filled == 0:
		return EmptyRow
	case f.isHeader(l) && (f.table.Columns > 1 || f.typed > 0 || at.Counted):
		return RepeatedHeader
	case f.isRule(l):
		return Rule
	case isCount && (!l.fits || f.grid != nil || l.filled == 1 && l.words()[0] == '(' || at.setsOff() && (l.filled == 1 || !f.doubleSpaced)):
		return RowCount
	case f.beginsTable(l, rest, at), f.beginsAligned(l, rest, at):
		return NextTable
	case f.totalLabel(l) >= 0:
		return Total
	case (l.filled == 1 || f.grid != nil && at.Above == Blank) && f.table.Columns > 1 && EndMark.matches(l.words()):
		return EndMark
	case f.isNote(l), (at.Counted || at.Above == Note && l.sound) && l.filled == 1 && !l.fits, at.Counted && (f.table.Columns == 1 || f.grid != nil):
		return Note
	case !l.fits && l.filled == 1 && at.setsOff():
		// One word is a title only above a header.
		if next := f.read(rest); f.isHeader(next) || f.beginsTable(next, rest[next.size:], at) {
			return Note
		}
	}
	return ""
}

func (f *Frame) isHeader(l line) bool {
	return l.sound && f.header.filled > 0 && slices.EqualFunc(l.unpadded(), f.header.unpadded(), bytes.EqualFold)
}

func (f *Frame) isRule(l line) bool {
	if f.grid != nil {
		return string(l.text) == f.grid.Rule || !l.fits && aligned.IsRule(l.text)
	}
	if !l.fits {
		return Rule.matches(l.words()) || l.filled > 1 && count(l.cells, isDashes) == l.filled && hinted(l.text, Rule)
	}
	return isRule(l.unpadded(), f.header.unpadded(), func(dashes []byte) bool {
		return slices.ContainsFunc(f.dashes, func(other []byte) bool { return bytes.Equal(other, dashes) })
	}) && len(l.unpadded()) >= len(f.header.unpadded()) && f.header.filled > 0
}

// countFollows reports whether blank lines lead to a count of just so many records.
func (f *Frame) countFollows(text []byte, records int64) bool {
	for range edgeRows {
		l := f.read(text)
		if text = text[l.size:]; !l.isBlank() {
			count, ok := statedCount(l.words())
			return ok && count == records
		}
	}
	return false
}

// longestRun bounds the lines between the last record and the end of the table.
const longestRun = 200

// runEnd returns what ends the lines that text begins with, none of which is a record:
// a header, or [EndMark] for the end of the file. It is empty if a record follows.
// Filled says that the lines are not all empty.
func (f *Frame) runEnd(text []byte, atEOF bool, at Position) (end Role, filled bool) {
	filled = at.setsOff() && at.Above != Blank && at.Above != EmptyRow
	// Records that follow a record are seen only as far as [Frame.Edge] looks.
	unseen := !at.setsOff()
	var above line
	for lines := 0; lines < longestRun; lines++ {
		if text = bytes.TrimPrefix(text, []byte(byteOrderMark)); len(text) == 0 {
			if atEOF {
				return EndMark, filled
			}
			break
		}
		l := f.read(text)
		text = text[l.size:]
		role := f.roleOf(l, text, at)
		if role == RepeatedHeader || role == NextTable {
			return role, filled
		}
		unseen = unseen && l.fits
		if role == "" || unseen && (lines == edgeRows || !f.mayEndTable(l.text)) || role == Note && len(above.cells) == 1 && len(l.cells) == 1 && shareDelimiter(above.text, l.text) {
			break
		}
		// Empty rows above a rule or a count are records.
		filled = filled || l.filled > 0 && (lines == 0 || role != Rule && role != RowCount && !at.Counted)
		above, at.Above, at.Counted = l, role, at.Counted || role == RowCount
	}
	return "", false
}

// shareDelimiter reports whether two lines may be records of a table with a common delimiter.
func shareDelimiter(a, b []byte) bool {
	return slices.ContainsFunc(commonDelimiters(), func(delimiter string) bool {
		bare := func(text []byte) int {
			return bytes.Count(text, []byte(delimiter)) - bytes.Count(text, []byte(delimiter+" "))
		}
		return bare(a) > 0 && bare(a) == bare(b)
	})
}
