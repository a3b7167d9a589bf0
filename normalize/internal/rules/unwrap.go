package rules

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// An unwrapper opens records that were quoted whole, as a spreadsheet saves a
// file that it loaded into one column.
type unwrapper struct {
	quote string
	// walker has no delimiter, so it reads a wrapped record as one field.
	walker *scan.Walker
	batch  record.Batch
	opened []byte
	// inValue says that an unwrapped line left a qualified value open.
	inValue bool
}

// maxWrapped is how far the end of a wrapped record of several lines is looked for.
const maxWrapped = maxRuleLine / 2

func newUnwrapper(quote, newline string) *unwrapper {
	d := scan.Dialect{Quote: quote, Escape: dialect.Escape{Doubled: true}, Newline: newline}
	return &unwrapper{quote: quote, walker: scan.NewWalker(d)}
}

// open returns the first record of data opened, if it is wrapped, and otherwise
// the first line, which is data[:line]. The size is how much of data that was,
// or 0 if more is needed.
func (u *unwrapper) open(data []byte, line int, atEOF bool) (text []byte, size int) {
	if u.opens(data[:line]) {
		u.batch.Reset(data, 1)
		row, fault := u.walker.Record(&u.batch, 0, atEOF)
		if row.Next > 0 {
			u.opened = append(append(u.opened[:0], u.batch.Value(u.batch.Fields()[0])...), data[row.End:row.Next]...)
			u.inValue = false
			return u.opened, int(row.Next)
		}
		if fault == nil && len(data) < maxWrapped {
			return nil, 0
		}
	}
	u.inValue = u.inValue != (bytes.Count(data[:line], []byte(u.quote))%2 == 1)
	return data[:line], line
}

// opens reports whether a line begins with an opening qualifier. Within a
// value it does so only before a letter or digit, where it cannot be a closing one.
func (u *unwrapper) opens(line []byte) bool {
	rest, quoted := bytes.CutPrefix(line, []byte(u.quote))
	next, _ := utf8.DecodeRune(rest)
	return quoted && (!u.inValue || unicode.IsLetter(next) || unicode.IsDigit(next))
}
